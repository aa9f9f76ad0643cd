import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { starterPath } from '../../models/starter/starter'
import { button, drop, menu, region, row, test, willPick } from './app'

test.use({ model: null })

test('a download pauses, resumes where it was, and is deleted only when confirmed', async ({ window, hub, home }) => {
  hub.publish('acme/tiny-GGUF', { 'tiny-Q8_0.gguf': readFileSync(starterPath()) })
  hub.faults.push({ kind: 'stall', after: 40_000_000 })
  const weights = () => readdirSync(home, { recursive: true }).filter((name) => name.endsWith('.gguf'))

  await button(window, 'Models').click()
  await window.getByLabel('Hugging Face reference').fill('hf:acme/tiny-GGUF:Q8_0')
  await button(window, 'Get').click()
  const model = row(window, /tiny/)
  await expect(model).toContainText(/ MB of .* left/)
  await button(model, 'Pause').click()
  await expect(model).toContainText('Paused at')
  expect(weights()).toEqual([])

  await button(model, 'Resume').click()
  await expect(region(window, 'Model')).toContainText('Ready to work offline')
  expect(hub.requests.at(-1).range).toMatch(/^bytes=[1-9]\d*-/)
  await expect(model.getByRole('progressbar', { name: 'Model check' })).toBeVisible()

  await button(model, 'Delete…').click()
  await window.keyboard.press('Enter')
  await expect(window.getByRole('dialog')).toBeHidden()
  expect(weights()).toHaveLength(1)
  await button(model, 'Delete…').click()
  await button(window, 'Delete').click()
  await expect(region(window, 'Model')).toContainText('No model yet')
  expect(weights()).toEqual([])
})

test('an opened model loads, unloads and is only forgotten; an MLX folder is explained', async ({
  app,
  window,
}, info) => {
  const path = info.outputPath('mine.gguf')
  symlinkSync(starterPath(), path)
  await willPick(app, path)
  await menu(app, 'open-model')
  await button(window, 'Load').click()
  await expect(window.getByRole('main').getByRole('status')).toContainText('tokens of context')
  await button(window, 'Unload').click()
  await expect(window.getByRole('main').getByRole('status')).toHaveText('Loads when a review starts.')

  await button(window.getByRole('listitem').filter({ hasText: 'Opened by you' }), 'Forget…').click()
  await expect(window.getByRole('dialog')).toContainText('the file stays where it is')
  await button(window, 'Forget').click()
  await expect(region(window, 'Model')).toContainText('No model yet')
  expect(existsSync(path)).toBe(true)

  const folder = info.outputPath('M2.7-JANGTQ')
  mkdirSync(folder)
  for (const name of ['config.json', 'model.safetensors']) writeFileSync(join(folder, name), '{}')
  await drop(window, folder)
  await expect(window.getByRole('alert')).toContainText(/MLX.*endpoint/is)
})
