import { join } from 'node:path'
import { app, nativeTheme, powerMonitor } from 'electron'
import { throttle } from 'es-toolkit'
import { z } from 'zod'
import { serveCommands } from '../engine/service/app-socket/server'
import { ReviewService } from '../engine/service/service'
import { Watcher } from '../engine/service/watching/watcher'
import { createHandlers } from '../engine/service/window-api/handlers'
import { Inputs } from '../engine/service/window-api/inputs'
import { watchLibrary } from '../engine/service/window-api/watch-library'
import { ModelLibrary } from '../models/library/library'
import { launchChildrenWith } from '../platform/child/launcher'
import { batched } from '../shared/batch'
import { messageOf } from '../shared/errors'
import { gatherPaths, pathsIn } from './arrivals'
import { runAsCommand } from './as-command'
import { commandIn } from './command-script'
import { NativeDesktop } from './desktop'
import { Dock } from './dock'
import { serveApi } from './ipc'
import { Memory } from './memory'
import { installMenus } from './menu'
import { lockDownApp, servePage } from './security'
import { shellActions } from './shell-actions'
import { forkUtilityProcess } from './utility-process'
import { AppWindow } from './window'
import { MILESTONES } from './work'

const EVENT_BATCH_MS = 100
/** Calls can end by the hundred, and each look at the state costs a fold. */
const DOCK_MS = 250
const Handed = z.object({ paths: z.array(z.string()) })

/** Native threads that are still generating when the process ends would crash it, so the quit waits for them. */
function disposeBeforeQuit(dispose: () => Promise<unknown>): void {
  let isDisposing = false
  app.on('will-quit', (event) => {
    event.preventDefault()
    if (isDisposing) return
    isDisposing = true
    void dispose()
      .catch((error: unknown) => console.error(error))
      .then(() => app.exit())
  })
}

/** Dock drops, Open With and Open Recent all come as `open-file`, which can fire before the app is ready. */
function receivePaths(window: AppWindow, inputs: Inputs, ownPaths: string[]): void {
  const arrive = gatherPaths(app.whenReady(), (paths) =>
    inputs.open(paths).then(
      (opened) => window.present('opened', opened),
      (error: unknown) => window.present('problem', messageOf(error)),
    ),
  )
  app.on('open-file', (event, path) => {
    event.preventDefault()
    arrive(path)
  })
  app.on('second-instance', (_event, _argv, _cwd, handed) => {
    void app.whenReady().then(() => window.show())
    for (const path of Handed.safeParse(handed).data?.paths ?? []) arrive(path)
  })
  for (const path of ownPaths) arrive(path)
}

async function main(paths: string[]): Promise<void> {
  lockDownApp()
  const built = join(app.getAppPath(), 'out')
  const library = new ModelLibrary('the Crosscheck app')
  const service = new ReviewService(library)
  const memory = new Memory()
  const window = new AppWindow(join(built, 'preload', 'preload.cjs'), memory)
  const desktop = new NativeDesktop(window, memory)
  const inputs = new Inputs(library, desktop)
  const dock = new Dock(window)

  const watcher = new Watcher(service, library, {
    isOnBattery: () => desktop.isOnBattery(),
    onChange: (repositories) => window.send('watched', repositories),
    onReviewed: (commit) => dock.followCommit(commit),
  })

  service.subscribe(batched(EVENT_BATCH_MS, (events) => window.send('events', events)))
  const followCalls = throttle(
    (review: string) => service.has(review) && dock.followReview(service.stateOf(review)),
    DOCK_MS,
  )
  service.subscribe(({ type, review }) => {
    if (service.isBackground(review)) return
    if (MILESTONES.has(type)) dock.followReview(service.stateOf(review))
    else if (type === 'call-ended') followCalls(review)
  })
  watchLibrary(library, (state) => {
    window.send('library', state)
    dock.followLibrary(state)
  })
  serveApi(createHandlers(service, library, desktop, inputs, watcher), (dropped) => inputs.open(dropped))
  receivePaths(window, inputs, paths)
  app.on('before-quit', () => window.prepareToQuit())
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit()
  })

  await app.whenReady()
  nativeTheme.themeSource = memory.read().appearance
  servePage(join(built, 'renderer'))
  installMenus((command) => void window.present('command', command), shellActions(window))
  powerMonitor.on('on-battery', () => window.send('battery', true))
  powerMonitor.on('on-ac', () => window.send('battery', false))
  app.on('activate', () => window.show())
  window.show()

  const commands = window.loaded.then(() =>
    serveCommands(service, library, { onReview: (id) => window.send('reveal', id) }),
  )
  disposeBeforeQuit(async () => {
    await (await commands).close()
    await watcher.dispose()
    await service.dispose()
  })
  await window.loaded
  watcher.start(console.error)
  if (!app.isPackaged) app.dock?.setIcon(join(app.getAppPath(), 'build', 'icon.png'))
}

launchChildrenWith(forkUtilityProcess)
const command = commandIn(process.argv)
const paths = pathsIn(process.argv, process.cwd(), !process.defaultApp)
if (command) void runAsCommand(command)
// A second instance would load the model a second time. It hands over its paths itself, as Chromium reorders `argv`.
else if (app.requestSingleInstanceLock({ paths })) void main(paths)
else app.quit()
