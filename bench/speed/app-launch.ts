// What runs in the page is given as text, because this folder is compiled without the DOM's types.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdtemp, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ElectronApplication, Page } from '@playwright/test'
import { z } from 'zod'
import { channel } from '../../electron/channels'
import { CannotRun } from './bench'

export const ROOT = join(import.meta.dirname, '../..')
const PATIENCE_MS = 120_000

export interface Running {
  readonly app: ElectronApplication
  readonly page: Page
  /** Milliseconds since the epoch. */
  readonly launchedAt: number
  readonly usableAt: number
}

function requireElectron(): void {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new CannotRun('There is no display. Run it under xvfb-run.')
  }
  try {
    if (existsSync(createRequire(import.meta.url)('electron'))) return
  } catch (cause) {
    throw new CannotRun('Electron could not be downloaded.', { cause })
  }
  throw new CannotRun('Electron is not installed. Run "npm start" once while online.')
}

/** Skips the bench where the app cannot run. */
export function buildApp(): void {
  requireElectron()
  execFileSync('npm', ['run', '-s', 'build:app'], { cwd: ROOT, stdio: ['ignore', 2, 2] })
}

/** Usable means that the editor is drawn and the main process answers. */
const WHEN_USABLE = `(async () => {
  const frame = () => new Promise(requestAnimationFrame)
  while (!document.querySelector('.cm-content')) await frame()
  await Promise.all([frame(), crosscheck.library()])
  return Date.now()
})()`

/** Playwright's own waiting needs `eval`, which the page forbids. */
export async function until(page: Page, condition: string): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS
  while (!(await page.evaluate(condition))) {
    if (Date.now() > deadline) throw new Error(`The page never reached: ${condition}`)
    await sleep(200)
  }
}

/** A data folder of its own, inside `folder`. */
export async function newHome(folder: string, settings: object = {}): Promise<string> {
  const home = await mkdtemp(join(folder, 'home-'))
  await writeFile(join(home, 'settings.json'), JSON.stringify({ version: 1, ...settings }))
  return home
}

export function environmentFor(home: string) {
  const { OPENCLAW_LLM_ENDPOINT: _endpoint, ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env
  return { ...env, CROSSCHECK_HOME: home }
}

export async function withApp<Value>(home: string, use: (running: Running) => Promise<Value>) {
  const { _electron } = await import('@playwright/test')
  const launchedAt = Date.now()
  const app = await _electron.launch({
    args: [ROOT, `--user-data-dir=${join(home, '..', 'profile')}`],
    env: environmentFor(home),
  })
  try {
    const page = await app.firstWindow()
    await page.waitForURL(/^crosscheck:/, { waitUntil: 'commit' })
    return await use({ app, page, launchedAt, usableAt: z.number().parse(await page.evaluate(WHEN_USABLE)) })
  } finally {
    await app.close()
  }
}

const Started = z.union([
  z.object({ ok: z.literal(true), value: z.object({ review: z.string() }) }),
  z.object({ ok: z.literal(false), failure: z.object({ message: z.string() }) }),
])

/** Starts a review through the page's API and puts it on show. Gives its id. */
export async function startOnShow({ app, page }: Running, request: object, tab: Tab): Promise<string> {
  const push = (...message: [channel: string, payload: string]) =>
    app.evaluate(
      ({ BrowserWindow }, message) => BrowserWindow.getAllWindows()[0]?.webContents.send(...message),
      message,
    )
  const started = Started.parse(await page.evaluate(`crosscheck.startReview(${JSON.stringify(request)})`))
  if (!started.ok) throw new Error(`The app refused the review. ${started.failure.message}`)
  const { review } = started.value
  await push(channel('reveal'), review)
  await until(page, `document.querySelector('[role=tablist]') !== null`)
  await push(channel('command'), `show-${tab}`)
  return review
}

export type Tab = 'findings' | 'board' | 'activity'
