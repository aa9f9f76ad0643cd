import { BrowserWindow, dialog, nativeTheme, screen } from 'electron'
import { debounce } from 'es-toolkit'
import type { Pushes } from '../shared/api'
import { placeWindow, SMALLEST } from './bounds'
import { channel } from './channels'
import type { Memory } from './memory'
import { APP_URL } from './policy'
import { NO_PROGRESS } from './work'

const SETTLED_MS = 500

/** The app's one window. It holds no state, so it can be closed and opened again in the middle of a review. */
export class AppWindow {
  #window: BrowserWindow | null = null
  #loaded: Promise<unknown> = Promise.resolve()
  #progress = NO_PROGRESS
  #isQuitting = false

  constructor(
    private readonly preload: string,
    private readonly memory: Memory,
  ) {}

  get isFocused(): boolean {
    return this.#window?.isFocused() ?? false
  }

  get loaded(): Promise<unknown> {
    return this.#loaded
  }

  show(): BrowserWindow {
    if (!this.#window) return this.#create()
    if (this.#window.isMinimized()) this.#window.restore()
    this.#window.show()
    return this.#window
  }

  /** From now on, closing the window really closes it. */
  prepareToQuit(): void {
    this.#isQuitting = true
  }

  send<Name extends keyof Pushes>(name: Name, payload: Pushes[Name]): void {
    if (this.#window && !this.#window.isDestroyed()) this.#window.webContents.send(channel(name), payload)
  }

  /** Brings the window forward, and sends once its page is there to listen. */
  async present<Name extends keyof Pushes>(name: Name, payload: Pushes[Name]): Promise<void> {
    this.show()
    await this.#loaded
    this.send(name, payload)
  }

  /** From 0 to 1, or `NO_PROGRESS`. */
  setProgress(fraction: number): void {
    if (fraction === this.#progress) return
    this.#progress = fraction
    this.#window?.setProgressBar(fraction)
  }

  #create(): BrowserWindow {
    const { bounds, isMaximized } = this.memory.read()
    const displays = screen.getAllDisplays().map(({ workArea }) => workArea)
    const window = new BrowserWindow({
      ...placeWindow(bounds, displays, screen.getPrimaryDisplay().workArea),
      minWidth: SMALLEST.width,
      minHeight: SMALLEST.height,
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
    window.setProgressBar(this.#progress)
    window.once('ready-to-show', () => {
      if (isMaximized) window.maximize()
      window.show()
    })
    this.#rememberPlace(window)
    if (process.platform === 'darwin') this.#hideOnClose(window)
    window.once('closed', () => {
      this.#window = null
    })
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason === 'crashed' || reason === 'oom') void this.#offerReload(window)
    })
    this.#loaded = window.loadURL(APP_URL).catch((error: unknown) => console.error(error))
    return window
  }

  #rememberPlace(window: BrowserWindow): void {
    const note = () => this.memory.note({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() })
    const noteSoon = debounce(note, SETTLED_MS)
    window.on('move', () => noteSoon())
    window.on('resize', () => noteSoon())
    window.on('close', note)
    window.once('closed', noteSoon.cancel)
  }

  /** A hidden window keeps the unsent draft, and the Dock's progress bar needs a window. */
  #hideOnClose(window: BrowserWindow): void {
    window.on('close', (event) => {
      if (this.#isQuitting) return
      event.preventDefault()
      if (!window.isFullScreen()) return window.hide()
      // Hidden in full screen, it would leave a black space behind.
      window.once('leave-full-screen', () => window.hide())
      window.setFullScreen(false)
    })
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
