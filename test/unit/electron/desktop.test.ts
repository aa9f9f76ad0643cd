import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { gatherPaths, pathsIn } from '../../../electron/arrivals'
import { placeWindow } from '../../../electron/bounds'
import { editorCommand, openInEditor } from '../../../electron/editors'
import { Memory } from '../../../electron/memory'
import { COMMAND_ITEMS, menuTemplate, textMenuTemplate } from '../../../electron/menu-template'
import { dockProgress, downloadProgress, notificationFor, reviewProgress } from '../../../electron/work'
import { fold } from '../../../shared/fold'
import { emptyReview } from '../../../shared/state'
import { problem, report, reviewText } from '../../support/scripted-model'

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
  vi.useRealTimers()
})

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'crosscheck-desktop-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

describe('the window', () => {
  const box = (x, y, width, height) => ({ x, y, width, height })
  const laptop = box(0, 25, 1440, 875)
  const monitor = box(-2560, 0, 2560, 1440)

  test.each([
    ['is centred at first', null, [laptop], box(80, 43, 1280, 840)],
    ['stays where it was', box(-2000, 100, 1500, 1000), [laptop, monitor], box(-2000, 100, 1500, 1000)],
    ['comes back from an unplugged display', box(-2000, 100, 1500, 1000), [laptop], laptop],
    ['is moved wholly on screen', box(1000, -50, 1000, 700), [laptop], box(440, 25, 1000, 700)],
    ['goes to the display with most of it', box(-800, 50, 1000, 700), [laptop, monitor], box(-1000, 50, 1000, 700)],
    ['is never too small', box(10, 30, 5, 5), [laptop], box(10, 30, 900, 600)],
  ])('%s', (_name, saved, displays, placed) => expect(placeWindow(saved, displays, laptop)).toEqual(placed))

  test('opens in spite of a file from a newer version, which is left alone', () => {
    const path = join(temporaryFolder(), 'desktop.json')
    vi.stubEnv('CROSSCHECK_HOME', join(path, '..'))
    vi.spyOn(console, 'error').mockImplementation(() => {})
    writeFileSync(path, '{"version":2}')
    const memory = new Memory()
    expect(memory.read().appearance).toBe('system')
    memory.note({ isMaximized: true })
    expect(() => memory.save({ editor: 'zed' })).toThrow(/newer Crosscheck/)
    expect(readFileSync(path, 'utf8')).toBe('{"version":2}')
  })
})

describe('the menus', () => {
  const flatten = (items) => items.flatMap((item) => [item, ...flatten(item.submenu ?? [])])

  test.each([true, false])('run every command once (on a Mac: %s)', (isMac) => {
    const run = vi.fn()
    for (const item of flatten(menuTemplate(isMac, run, {}))) item.click?.()
    expect(run.mock.calls.flat().sort()).toEqual(Object.keys(COMMAND_ITEMS).sort())
  })

  test('have Open Recent and Paste, and no developer tools', () => {
    const roles = flatten(menuTemplate(true, vi.fn(), {})).map(({ role }) => role)
    expect(roles).toEqual(expect.arrayContaining(['recentDocuments', 'paste', 'undo', 'quit', 'windowMenu']))
    expect(roles.join()).not.toMatch(/reload|devtools|viewMenu/i)
  })

  test('share no shortcut with each other or the editor', async () => {
    const { defaultKeymap, historyKeymap } = await import('@codemirror/commands')
    const plain = (keys) =>
      keys
        .toLowerCase()
        .replace(/cmdorctrl|cmd/, 'mod')
        .split(/[+-]/)
        .sort()
        .join(' ')
    const ours = Object.values(COMMAND_ITEMS).flatMap(([, keys]) => (keys ? plain(keys) : []))
    const editors = [...defaultKeymap, ...historyKeymap].flatMap(({ key, mac }) => plain(mac ?? key ?? ''))
    expect(editors).toContain(plain('CmdOrCtrl+]'))
    expect(new Set(ours).size).toBe(ours.length)
    expect(ours.filter((keys) => editors.includes(keys))).toEqual([])
  })

  test('for text offer only what can be done', () => {
    const offered = (isEditable, selectionText) =>
      textMenuTemplate({ isEditable, selectionText, editFlags: { canCut: false, canCopy: false, canPaste: true } })
        .filter(({ role, enabled }) => role && enabled !== false)
        .map(({ role }) => role)
    expect([offered(false, ''), offered(false, 'a'), offered(true, '')]).toEqual([[], ['copy'], ['paste', 'selectAll']])
  })
})

describe('an editor', () => {
  test('is found inside its app, and no name passes for an option', () => {
    expect(editorCommand('xcode', '--help', 7, (path) => path.startsWith('/Applications'))).toEqual({
      program: '/Applications/Xcode.app/Contents/Developer/usr/bin/xed',
      args: ['--line', '7', resolve('--help')],
    })
    expect(editorCommand('vscode', '/a b.ts', 3, () => false)).toEqual({
      program: 'code',
      args: ['--goto', '/a b.ts:3'],
    })
  })

  // A real BBEdit would be found first.
  test.skipIf(existsSync('/Applications/BBEdit.app'))(
    'gets the path as one argument, or says what is missing',
    async () => {
      const folder = temporaryFolder()
      const file = join(folder, 'a $(b); "c".command')
      vi.stubEnv('PATH', folder)
      await expect(openInEditor('bbedit', file, 4)).rejects.toThrow(/moved or deleted/)
      writeFileSync(file, '')
      await expect(openInEditor('bbedit', file, 4)).rejects.toThrow(
        'BBEdit was not found. Choose your editor in Settings.',
      )

      writeFileSync(join(folder, 'bbedit'), `#!/bin/sh\nprintf '%s\\n' "$@" > "$0.args"\n`)
      chmodSync(join(folder, 'bbedit'), 0o700)
      await openInEditor('bbedit', file, 4)
      expect(readFileSync(join(folder, 'bbedit.args'), 'utf8')).toBe(`+4\n${file}\n`)
    },
  )
})

describe('paths from outside', () => {
  test('are the operands of the command line', () => {
    expect(pathsIn(['electron', '--flag', '.', 'a.py', '/b'], '/here', false)).toEqual(['/here/a.py', '/b'])
    expect(pathsIn(['Crosscheck', '-psn_0_1', '.'], '/here', true)).toEqual(['/here'])
  })

  test('wait until the app is ready, and open together', async () => {
    vi.useFakeTimers()
    const open = vi.fn()
    const arrive = gatherPaths(new Promise((ready) => setTimeout(ready, 5000)), open)
    for (const path of ['/a', '/b', '/a']) arrive(path)
    await vi.advanceTimersByTimeAsync(4000)
    expect(open).not.toHaveBeenCalled()
    await vi.advanceTimersByTimeAsync(2000)
    arrive('/c')
    await vi.advanceTimersByTimeAsync(1000)
    expect(open.mock.calls).toEqual([[['/a', '/b']], [['/c']]])
  })
})

describe('work in hand', () => {
  const reviewed = () =>
    reviewText(
      'secret = 1 / 0\n',
      { review: () => report(problem({ title: 'secret', quote: 'secret = 1 / 0' })) },
      { passes: 1 },
    )

  test('a review fills the bar stage by stage', async () => {
    const { events } = await reviewed()
    const shares = events.map((_, index) => reviewProgress(fold(emptyReview('test'), events.slice(0, index + 1))))
    expect([shares[0], shares.at(-1)]).toEqual([0, 1])
    expect(shares).toEqual(expect.arrayContaining([0.25, 0.5, 0.75]))
    expect(shares.some((share) => share > 0 && share < 0.25)).toBe(true)
  })

  test('the Dock shows a review before a download, and nothing when idle', () => {
    const downloading = (receivedBytes, totalBytes) => ({
      presence: { kind: 'downloading', progress: { receivedBytes, totalBytes } },
    })
    expect(downloadProgress({ models: [downloading(1, 2), downloading(1, 6)] })).toBe(0.25)
    expect(downloadProgress({ models: [downloading(0, 0)] })).toBe(0)
    expect(downloadProgress({ models: [{ presence: { kind: 'ready' } }] })).toBeNull()
    expect([dockProgress([], null), dockProgress([0.5, 0], 0.9), dockProgress([0], 0.9)]).toEqual([-1, 0.5, 0.9])
    expect(dockProgress([0], null)).toBeGreaterThan(0)
  })

  test('a notification gives the outcome and nothing of the code', async () => {
    const { state } = await reviewed()
    expect(notificationFor(state)).toEqual({ title: 'Review finished: changes requested', body: '1 blocker.' })
    const failure = { code: 'input', message: 'secret' }
    expect(notificationFor({ ...state, ending: { kind: 'failed', failure } })).toEqual({
      title: 'Review failed',
      body: 'Open Crosscheck to see why.',
    })
    expect(notificationFor({ ...state, ending: { kind: 'stopped' } })).toBeNull()
  })
})
