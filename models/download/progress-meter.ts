import type { DownloadProgress } from '../../shared/library'

const REPORT_EVERY_MS = 200
const SPEED_WINDOW_MS = 10_000
const SILENT_AFTER_MS = 3000

export interface ProgressMeter {
  readonly report: (phase: DownloadProgress['phase'], receivedBytes: number) => void
  /** Call when the download ends, or its silence would be reported as a stall. */
  readonly stop: () => void
}

/**
 * Reports each change of phase, and a few times a second in between. Speed counts only bytes that came just now, and
 * is zero once the server has fallen silent.
 */
export function progressMeter(
  totalBytes: number,
  onProgress: (progress: DownloadProgress) => void,
  now = () => performance.now(),
): ProgressMeter {
  let lastPhase: DownloadProgress['phase'] | undefined
  let samples: { at: number; receivedBytes: number }[] = []
  let silence: NodeJS.Timeout | undefined
  const stop = () => clearTimeout(silence)
  const report: ProgressMeter['report'] = (phase, receivedBytes) => {
    stop()
    if (phase === 'receiving') {
      const stalled = { phase, receivedBytes, totalBytes, bytesPerSecond: 0, secondsLeft: null }
      silence = setTimeout(() => onProgress(stalled), SILENT_AFTER_MS)
    }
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
  return { report, stop }
}
