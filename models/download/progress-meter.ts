import type { DownloadProgress } from '../../shared/library'

const REPORT_EVERY_MS = 200
const SPEED_WINDOW_MS = 10_000

/** Reports each change of phase, and a few times a second in between. Speed counts only bytes that came just now. */
export function progressMeter(
  totalBytes: number,
  onProgress: (progress: DownloadProgress) => void,
  now = () => performance.now(),
): (phase: DownloadProgress['phase'], receivedBytes: number) => void {
  let lastPhase: DownloadProgress['phase'] | undefined
  let samples: { at: number; receivedBytes: number }[] = []
  return (phase, receivedBytes) => {
    const at = now()
    if (phase !== lastPhase) samples = []
    lastPhase = phase
    const latest = samples.at(-1)
    if (latest && at - latest.at < REPORT_EVERY_MS) return
    samples = samples.filter((sample) => sample === latest || at - sample.at <= SPEED_WINDOW_MS)
    const [first] = samples
    samples.push({ at, receivedBytes })
    const bytesPerSecond =
      first && phase === 'receiving' ? ((receivedBytes - first.receivedBytes) * 1000) / (at - first.at) : null
    const secondsLeft = bytesPerSecond ? Math.ceil((totalBytes - receivedBytes) / bytesPerSecond) : null
    onProgress({ phase, receivedBytes, totalBytes, bytesPerSecond, secondsLeft })
  }
}
