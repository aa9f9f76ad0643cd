import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { chromium, expect } from '@playwright/test'
import { socketPath } from '../../engine/service/app-socket/address'
import { passingTheCheck } from '../support/fit-script'
import { scriptedEndpoint } from '../support/scripted-endpoint'
import { edit, problem, report } from '../support/scripted-model'
import { button, drop, editor, inspect, region, test } from './app'

const COMMAND = join(import.meta.dirname, '../../out/cli/crosscheck.js')
const CHROMIUM = spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout.trim()
const CODE = 'def mean(values):\n    return sum(values) / len(values)\n'
const TITLE = 'An empty list divides by zero'

const alert = (page, hasText) => page.getByRole('alert').filter({ hasText }).first()

test.use({ model: null })

let server: Awaited<ReturnType<typeof scriptedEndpoint>>
let env: NodeJS.ProcessEnv
let project: string
test.beforeEach(async ({ home }, info) => {
  server = await scriptedEndpoint(
    passingTheCheck({
      review: ({ shared }) =>
        shared.includes('max(') ? report() : report(problem({ title: TITLE, quote: '/ len(values)' })),
      edit: () => edit(['len(values)', 'max(len(values), 1)']),
    }),
  )
  const settings = { version: 1, model: 'endpoint', endpoint: { url: server.url } }
  writeFileSync(join(home, 'settings.json'), JSON.stringify(settings))
  env = { ...process.env, OPENCLAW_LLM_ENDPOINT: undefined, CROSSCHECK_HOME: home, HF_HOME: join(home, 'huggingface') }
  project = info.outputPath('project')
  mkdirSync(project)
  writeFileSync(join(project, 'mean.py'), CODE)
})
test.afterEach(() => server.close())

test('a review sent by the command shows in the window', async ({ window, home }) => {
  await expect.poll(() => existsSync(socketPath(home))).toBe(true)
  const child = spawn('node', [COMMAND, 'review', 'mean.py', '--effort', 'quick'], { cwd: project, env })
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  expect(stderr).toContain('Handed to the Crosscheck app')
  expect(stdout).toContain(TITLE)
  expect(status).toBe(1)
  await expect(region(window, 'Verdict')).toContainText('Changes requested')
  await expect(window.getByText(TITLE).first()).toBeVisible()
})

test.describe('in Chromium', () => {
  test.skip(!CHROMIUM, 'There is no chromium on PATH.')

  test('the browser host reviews a paste, takes files and paths, and stops cleanly', async ({ home }, info) => {
    const temporary = info.outputPath('tmp')
    mkdirSync(temporary)
    const host = spawn('node', [COMMAND, 'browser', join(project, 'mean.py')], { env: { ...env, TMPDIR: temporary } })
    const exited = once(host, 'close')
    const browser = await chromium.launch({ executablePath: CHROMIUM })
    try {
      const [url] = await once(createInterface({ input: host.stdout }), 'line')
      const page = await (await browser.newContext()).newPage()
      const errors = []
      page.on('pageerror', (error) => errors.push(error))
      await page.goto(new URL(url).origin)
      await expect(alert(page, 'This tab is not connected')).toBeVisible()
      await page.goto(url)
      await expect(editor(page)).toContainText('def mean')
      expect(page.url()).not.toContain('#')

      await page.reload()
      await editor(page).fill(CODE)
      await expect(button(page, 'Review')).toBeEnabled()
      await page.keyboard.press('ControlOrMeta+Enter')
      await expect(region(page, 'Verdict')).toContainText('Changes requested')
      await page.reload()
      await expect(page.getByText(TITLE).first()).toBeVisible()

      await page.keyboard.press('Alt+3')
      const downloading = page.waitForEvent('download')
      await page.getByRole('button', { name: /Save.* patch/i }).click()
      expect(readFileSync(await (await downloading).path(), 'utf8')).toContain('max(len(values), 1)')

      writeFileSync(join(project, 'wide.py'), Buffer.from('\uFEFFname = "é"\n', 'utf16le'))
      await drop(page, join(project, 'wide.py'))
      await expect(editor(page)).toContainText('name = "é"')
      await drop(page, project)
      await expect(alert(page, 'type its path')).toBeVisible()
      host.stdin.write(`${join(project, 'mean.py')}\n`)
      await expect(editor(page)).toContainText('def mean')

      host.kill('SIGINT')
      expect(await exited).toEqual([0, null])
      expect(readdirSync(temporary)).toEqual([])
      expect(existsSync(socketPath(home))).toBe(false)
      await expect(alert(page, 'Crosscheck has stopped')).toBeVisible()
      await inspect(page, 'host-gone')
      expect(errors).toEqual([])
    } finally {
      host.kill()
      await browser.close()
    }
  })
})
