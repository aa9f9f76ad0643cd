import { BrowserWindow, powerSaveBlocker } from 'electron'
import { sumBy } from 'es-toolkit'
import type { LibraryState } from '../shared/library'

let blocker: number | undefined

/** While a model downloads, which can take hours, the Dock shows how far it is and the Mac stays awake. */
export function followDownloads({ models }: LibraryState): void {
  const downloads = models.flatMap(({ presence }) => (presence.kind === 'downloading' ? presence.progress : []))
  const total = sumBy(downloads, ({ totalBytes }) => totalBytes)
  const fraction = total ? sumBy(downloads, ({ receivedBytes }) => receivedBytes) / total : -1
  for (const window of BrowserWindow.getAllWindows()) window.setProgressBar(fraction)

  if (downloads.length) blocker ??= powerSaveBlocker.start('prevent-app-suspension')
  else if (blocker !== undefined) {
    powerSaveBlocker.stop(blocker)
    blocker = undefined
  }
}
