import { BrowserWindow, dialog, nativeTheme, type OpenDialogOptions, shell } from 'electron'
import type { Desktop } from '../engine/api/desktop'
import type { Pushes } from '../shared/api'
import type { Command } from '../shared/calls/desktop'
import { channel } from './channels'
import { APP_URL } from './policy'

type PathKind = Parameters<Desktop['pickPath']>[0]

const PICKERS: Record<PathKind, OpenDialogOptions> = {
  code: { title: 'Open a File to Review', properties: ['openFile'] },
  model: { title: 'Open a Model', properties: ['openFile'], filters: [{ name: 'GGUF models', extensions: ['gguf'] }] },
  'model-folder': { title: 'Open a Model Folder', properties: ['openDirectory'] },
  'models-folder': {
    title: 'Choose Where Models Are Kept',
    buttonLabel: 'Choose',
    properties: ['openDirectory', 'createDirectory'],
  },
}

/** The app's one window. It holds no state, so it can be closed and opened again in the middle of a review. */
export class AppWindow implements Desktop {
  #window: BrowserWindow | null = null
  #loaded: Promise<unknown> = Promise.resolve()
  #lastPicked: Partial<Record<PathKind, string>> = {}

  constructor(private readonly preload: string) {}

  show(): BrowserWindow {
    if (!this.#window) return this.#create()
    if (this.#window.isMinimized()) this.#window.restore()
    this.#window.focus()
    return this.#window
  }

  send<Name extends keyof Pushes>(name: Name, payload: Pushes[Name]): void {
    if (this.#window && !this.#window.isDestroyed()) this.#window.webContents.send(channel(name), payload)
  }

  async command(command: Command): Promise<void> {
    this.show()
    await this.#loaded
    this.send('command', command)
  }

  async pickPath(kind: PathKind): Promise<string | null> {
    const options = { ...PICKERS[kind], defaultPath: this.#lastPicked[kind] }
    const [path] = (await dialog.showOpenDialog(this.show(), options)).filePaths
    if (path) this.#lastPicked[kind] = path
    return path ?? null
  }

  async pickSavePath(suggestedName: string): Promise<string | null> {
    return (await dialog.showSaveDialog(this.show(), { defaultPath: suggestedName })).filePath || null
  }

  openLink(url: string): Promise<void> {
    return shell.openExternal(url)
  }

  #create(): BrowserWindow {
    const window = new BrowserWindow({
      width: 1280,
      height: 840,
      minWidth: 900,
      minHeight: 600,
      show: false,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181b' : '#ffffff',
      titleBarStyle: 'hiddenInset',
      trafficLightPosition: { x: 16, y: 16 },
      autoHideMenuBar: true,
      webPreferences: {
        preload: this.preload,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    })
    this.#window = window
    window.once('ready-to-show', () => window.show())
    window.once('closed', () => {
      this.#window = null
    })
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason === 'crashed' || reason === 'oom') void this.#offerReload(window)
    })
    this.#loaded = window.loadURL(APP_URL).catch((error: unknown) => console.error(error))
    return window
  }

  async #offerReload(window: BrowserWindow): Promise<void> {
    await dialog.showMessageBox(window, {
      type: 'error',
      message: 'The window stopped working.',
      detail: 'Your reviews are safe, and any that is running carries on.',
      buttons: ['Reload'],
    })
    if (!window.isDestroyed()) window.reload()
  }
}
