// What runs in the page is given as text, because this folder is compiled without the DOM's types.
import { setTimeout as sleep } from 'node:timers/promises'
import type { ElectronApplication, Page } from '@playwright/test'
import { median } from 'es-toolkit'
import { z } from 'zod'
import { buildApp, newHome, type Running, startOnShow, type Tab, until, withApp } from './app-launch'
import { type Bench, type Figure, mediansOf } from './bench'
import { functionsFrom, type Load, serveLoad } from './endpoint'

const STARTS = 5
const STREAMING: Load = { findings: 0, thoughtTokens: 800 }
const MANY_FINDINGS: Load = { findings: 500, thoughtTokens: 0 }
const LONGEST_TASK_SECONDS = 0.1
const SETTLE_MS = 1500

const sourceOf = (lines: number) => functionsFrom(0, lines / 8)

/** It adds every line, so that none is folded away. */
function diffOf(lines: number): string {
  const added = sourceOf(lines).replace(/\n$/, '').replace(/^/gm, '+')
  return `--- a/totals.py\n+++ b/totals.py\n@@ -1,1 +1,${lines} @@\n-pass\n${added}\n`
}

async function startUp(folder: string): Promise<Figure[]> {
  const runs: { usable: number; beforePage: number }[] = []
  while (runs.length < STARTS) {
    await withApp(await newHome(folder), async ({ page, launchedAt, usableAt }) => {
      const pageAt = z.number().parse(await page.evaluate('performance.timeOrigin'))
      runs.push({ usable: (usableAt - launchedAt) / 1000, beforePage: (pageAt - launchedAt) / 1000 })
    })
  }
  return [
    { name: 'Launch to a usable window', value: median(runs.map(({ usable }) => usable)), unit: 's', atMost: 1.5 },
    { name: '  of which before the page loads', value: median(runs.map(({ beforePage }) => beforePage)), unit: 's' },
  ]
}

/** Chromium reports each task of 50 ms or more. */
const WATCH_TASKS = `{
  globalThis.longestTask = 0
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) globalThis.longestTask = Math.max(globalThis.longestTask, duration)
  }).observe({ type: 'longtask' })
  undefined
}`

/** The longest wait of a timer, which may span several tasks. The main process has no other measure. */
const WATCH_STALLS = `{
  let last = performance.now()
  globalThis.longestStall = 0
  setInterval(() => {
    const now = performance.now()
    globalThis.longestStall = Math.max(globalThis.longestStall, now - last)
    last = now
  }, 4)
  undefined
}`

async function longestTasks(name: string, { app, page }: Running, work: () => Promise<unknown>): Promise<Figure[]> {
  const run = (where: Page | ElectronApplication, code: string): Promise<unknown> =>
    'goto' in where ? where.evaluate(code) : where.evaluate(code)
  await sleep(SETTLE_MS)
  for (const where of [page, app]) await run(where, WATCH_STALLS)
  await run(page, WATCH_TASKS)
  await work()
  await sleep(SETTLE_MS)
  const figure = async (what: string, where: Page | ElectronApplication, variable: string): Promise<Figure> => ({
    name: `${name}: ${what}`,
    value: z.number().parse(await run(where, variable)) / 1000,
    unit: 's',
  })
  return [
    { ...(await figure('longest task, page', page, 'longestTask')), atMost: LONGEST_TASK_SECONDS },
    await figure("a timer's longest wait, page", page, 'longestStall'),
    { ...(await figure('longest task, main process', app, 'longestStall')), atMost: LONGEST_TASK_SECONDS },
  ]
}

const longPaste = async (folder: string) =>
  withApp(await newHome(folder), async (running) => {
    const { app, page } = running
    const before = await app.evaluate(({ clipboard }) => clipboard.readText())
    await app.evaluate(({ clipboard }, text) => clipboard.writeText(text), sourceOf(10_000))
    try {
      await page.evaluate(`document.querySelector('.cm-content').focus()`)
      return await longestTasks('10,000-line paste', running, async () => {
        await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.webContents.paste())
        await until(page, `document.querySelector('.cm-content').textContent.includes('total_1249')`)
      })
    } finally {
      await app.evaluate(({ clipboard }, text) => clipboard.writeText(text), before)
    }
  })

const Outcome = z.object({ ending: z.string(), confirmed: z.int(), tokens: z.int() })

const WATCH_REVIEW = `{
  globalThis.outcome = { ending: null, confirmed: 0, tokens: 0 }
  crosscheck.on('events', (events) => {
    for (const event of events) {
      if (event.type === 'verified' && event.verification.kind === 'upheld') outcome.confirmed++
      if (event.type === 'call-progress') outcome.tokens += event.tokens
      if (event.type === 'ended') outcome.ending = event.ending.failure?.message ?? event.ending.kind
    }
  })
  undefined
}`

const STEPS = 20
const STEP_MS = 150

/** As a reader might: opens the tab, then steps through findings and jumps about the file, unified and split. */
async function readThrough(page: Page): Promise<void> {
  const click = (selector: string) => page.evaluate(`document.querySelector('${selector}').click()`)
  await click('[role=tab]:last-child')
  await click('[role=tab]:first-child')
  for (const layout of ['first', 'last']) {
    await click(`.file-bar label:${layout}-child input`)
    for (let step = 0; step < STEPS; step++) {
      await page.keyboard.press('j')
      await sleep(STEP_MS)
      await page.evaluate(
        `{ const rows = document.querySelector('.file-rows'); rows.scrollTop = rows.scrollHeight * ${step / STEPS} }`,
      )
      await sleep(STEP_MS)
    }
  }
}

/** A whole review with `tab` on show. Throws unless the load really arrived. */
async function underLoad(folder: string, name: string, text: string, tab: Tab, load: Load) {
  const endpoint = await serveLoad(load)
  const settings = { model: 'endpoint', endpoint: { url: endpoint.url, model: 'load', contextSize: 8192 } }
  const request = {
    input: { kind: 'paste', text, name: text.startsWith('--- ') ? undefined : 'totals.py' },
    passes: 1,
    revise: false,
    trustModel: true,
  }
  return withApp(await newHome(folder, settings), async (running) => {
    const { page } = running
    await page.evaluate(WATCH_REVIEW)
    const figures = await longestTasks(name, running, async () => {
      await startOnShow(running, request, tab)
      await until(page, 'outcome.ending')
    })
    const outcome = Outcome.parse(await page.evaluate('outcome'))
    if (outcome.ending === 'done' && outcome.confirmed >= load.findings && outcome.tokens >= load.thoughtTokens)
      return tab === 'findings'
        ? [...figures, ...(await longestTasks('Reading them', running, () => readThrough(page)))]
        : figures
    throw new Error(`${name}: the review did not carry its load: ${JSON.stringify(outcome)}`)
  }).finally(endpoint.close)
}

/** The built app in real Electron, with no model loaded. */
export const window: Bench = async (folder, { runs }) => {
  buildApp()
  return [
    ...(await startUp(folder)),
    ...(await mediansOf(runs, () => longPaste(folder))),
    ...(await mediansOf(runs, () => underLoad(folder, 'Streaming', sourceOf(80), 'activity', STREAMING))),
    ...(await mediansOf(runs, () =>
      underLoad(folder, '500 findings on the board', sourceOf(10_000), 'board', MANY_FINDINGS),
    )),
    ...(await mediansOf(runs, () =>
      underLoad(folder, '500 findings in a diff', diffOf(10_000), 'findings', MANY_FINDINGS),
    )),
  ]
}
