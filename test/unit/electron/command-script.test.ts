import { spawnSync } from 'node:child_process'
import { chmodSync, lstatSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commandIn, commandScript, installScript } from '../../../electron/command-script'
import { scratchFolder } from '../../support/command'

const AWKWARD = ['two words', "it's", "''", '"$HOME"', '`echo x`$(echo y)', 'back\\', '*;&|', 'line\nbreak', 'é漢']

test('the script starts the app with every word intact, and gives its status', async () => {
  const name = AWKWARD.join('')
  const folder = scratchFolder({ [`${name}/app`]: `#!/bin/sh\nprintf '%s\\0' "$0" "$@"\nexit 7\n` })
  const [app, command] = [join(folder, name, 'app'), join(folder, name, 'new folder', 'crosscheck')]
  chmodSync(app, 0o755)
  await installScript(command, commandScript([app, ...AWKWARD]))

  const args = ['review', '', '--command', '--', '-', ...AWKWARD]
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8' })
  const argv = stdout.split('\0').slice(0, -1)
  expect(argv.slice(0, AWKWARD.length + 1)).toEqual([app, ...AWKWARD])
  expect(commandIn(argv)).toEqual(args)
  expect(status).toBe(7)
})

test('once the app has gone, the script says so and fails as incomplete', async () => {
  const folder = scratchFolder()
  await installScript(join(folder, 'crosscheck'), commandScript([join(folder, 'gone')]))
  expect(spawnSync(join(folder, 'crosscheck'), { encoding: 'utf8' })).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('moved or deleted'),
  })
})

test("installing replaces npm's link, and leaves the file behind it alone", async () => {
  const folder = scratchFolder({ 'crosscheck.js': 'from npm' })
  const command = join(folder, 'crosscheck')
  symlinkSync('crosscheck.js', command)
  await installScript(command, 'from the app')
  expect(lstatSync(command).isFile()).toBe(true)
  expect(readFileSync(command, 'utf8')).toBe('from the app')
  expect(readFileSync(join(folder, 'crosscheck.js'), 'utf8')).toBe('from npm')
})

test.each([[['app']], [['app', 'a.py']], [['app', '--', 'a.py']], [['app', '--command']]])(
  '%j is a start for the window',
  (argv) => expect(commandIn(argv)).toBeNull(),
)
