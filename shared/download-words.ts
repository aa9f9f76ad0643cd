import prettyBytes from 'pretty-bytes'
import type { DownloadProgress } from './library'

export function describeTimeLeft(seconds: number): string {
  if (seconds < 59.5) return `${Math.max(1, Math.round(seconds))} s left`
  const minutes = Math.round(seconds / 60)
  return minutes < 60 ? `${minutes} min left` : `${Math.floor(minutes / 60)} h ${minutes % 60} min left`
}

export const describeShare = (part: number, whole: number): string =>
  whole ? `${prettyBytes(part)} of ${prettyBytes(whole)}` : prettyBytes(part)

export function describeDownload({ phase, receivedBytes, totalBytes, bytesPerSecond, secondsLeft }: DownloadProgress) {
  if (phase === 'preparing') return 'Preparing…'
  const speed = bytesPerSecond === 0 ? 'Waiting for the server…' : bytesPerSecond && `${prettyBytes(bytesPerSecond)}/s`
  const notes = {
    retrying: ['Interrupted, trying again…'],
    verifying: ['Verifying…'],
    receiving: [speed, secondsLeft !== null && describeTimeLeft(secondsLeft)],
  }
  return [describeShare(receivedBytes, totalBytes), ...notes[phase]].filter(Boolean).join(' · ')
}
