import { join } from 'node:path'
import { app } from 'electron'
import { batched } from '../engine/api/batch'
import { createHandlers } from '../engine/api/handlers'
import { openDropped } from '../engine/api/inputs'
import { watchLibrary } from '../engine/api/watch-library'
import { ReviewService } from '../engine/service'
import { ModelLibrary } from '../models/library/library'
import { NativeDesktop } from './desktop'
import { Dock } from './dock'
import { serveApi } from './ipc'
import { Memory } from './memory'
import { installMenus } from './menu'
import { lockDownApp, servePage } from './security'
import { AppWindow } from './window'

const EVENT_BATCH_MS = 50

/** Native threads that are still generating when the process ends would crash it, so the quit waits for them. */
function disposeBeforeQuit(service: ReviewService): void {
  let isDisposing = false
  app.on('will-quit', (event) => {
    event.preventDefault()
    if (isDisposing) return
    isDisposing = true
    void service
      .dispose()
      .catch((error: unknown) => console.error(error))
      .then(() => app.exit())
  })
}

async function main(): Promise<void> {
  lockDownApp()
  const built = join(app.getAppPath(), 'out')
  const library = new ModelLibrary('the Crosscheck app')
  const service = new ReviewService(library)
  const memory = new Memory()
  const window = new AppWindow(join(built, 'preload', 'preload.cjs'), memory)
  const dock = new Dock(window)

  service.subscribe(({ type, review }) => {
    if (type !== 'call-progress') dock.followReview(service.journalOf(review).state)
  })
  service.subscribe(batched(EVENT_BATCH_MS, (events) => window.send('events', events)))
  watchLibrary(library, (state) => {
    window.send('library', state)
    dock.followLibrary(state)
  })
  serveApi(createHandlers(service, library, new NativeDesktop(window, memory)), (path) => openDropped(library, path))
  disposeBeforeQuit(service)
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit()
  })

  app.on('before-quit', () => window.prepareToQuit())

  await app.whenReady()
  servePage(join(built, 'renderer'))
  installMenus((command) => void window.present('command', command))
  app.on('activate', () => window.show())
  app.on('second-instance', () => window.show())
  window.show()
}

// A second instance would load the model a second time.
if (app.requestSingleInstanceLock()) void main()
else app.quit()
