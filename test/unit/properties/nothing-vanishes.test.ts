import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MAX_FILE_BYTES } from '../../../shared/limits'
import { temporaryRepository } from '../../support/repository'
import { reviewWith, scriptedModel } from '../../support/scripted-model'
import { holds } from './seeded'

const FOLDERS = ['', 'src/', 'src/vendor/', 'vendor/', 'dist/', 'new\nline/', '.hidden/', '[id]/', 'sub/', 'sub/deep/']
const NAMES = [
  'a.py',
  'two words.js',
  'line\nbreak.py',
  'tab\t"quote".py',
  'caf\u00e9.ts',
  '-dash.py',
  '*.py',
  '#a.py',
  'a\\b.py',
  '.env',
  'yarn.lock',
  'a.png',
  'x.patch',
  'Makefile',
]
const CONTENTS = {
  code: (mark) => `value = "${mark}"\n`,
  crlf: (mark) => `\uFEFFvalue = "${mark}"\r\n`,
  utf16: (mark) => Buffer.from(`\uFEFFvalue = "${mark}"\n`, 'utf16le'),
  latin1: (mark) => Buffer.from(`value = "${mark} caf\xe9"\n`, 'latin1'),
  huge: (mark) => `value = "${mark}"\n`.repeat(MAX_FILE_BYTES / 16),
  binary: () => Buffer.from([1, 0, 2]),
  empty: () => '',
  link: null,
}
const entries = fc.uniqueArray(
  fc.record({
    path: fc.tuple(fc.constantFrom(...FOLDERS), fc.constantFrom(...NAMES)).map((parts) => parts.join('')),
    kind: fc.constantFrom(...Object.keys(CONTENTS), 'code', 'code', 'code'),
  }),
  { selector: ({ path }) => path, minLength: 1, maxLength: 10 },
)

/** `sub` is a submodule where the scope is the work tree, the only one in which its files are the parent's concern. */
function lay({ root, git, write, commit }, files, scope) {
  if (scope === 'local') {
    mkdirSync(join(root, 'sub'))
    for (const args of [['init'], ['commit', '--allow-empty', '-m', 'Start']]) git('-C', 'sub', ...args)
    commit()
  }
  if (scope === 'branch') git('switch', '--create', 'work')
  write({ 'main.py': 'value = 1\n' })
  for (const [index, { path, kind }] of files.entries()) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    if (CONTENTS[kind]) write({ [path]: CONTENTS[kind](`mark ${index};`) })
    else symlinkSync('main.py', join(root, path))
  }
  if (scope === 'staged') git('add', '--all')
  if (scope === 'branch') commit()
}

test.each(['folder', 'local', 'staged', 'branch'])(
  'in a %s review, every file is reviewed, skipped for a reason, or unread and not approved',
  (scope) =>
    holds(
      fc.asyncProperty(entries, async (files) => {
        const made = temporaryRepository({})
        try {
          lay(made, files, scope)
          const cwd = made.root
          const input =
            scope === 'folder' ? { kind: 'paths', paths: ['.'], cwd } : { kind: 'git', cwd, target: { kind: scope } }
          const model = scriptedModel()
          const { state, result } = await reviewWith(model, { input, effort: 'quick' })
          const shown = JSON.stringify(model.calls)
          for (const [index, { path, kind }] of files.entries()) {
            const reviewed = state.plan.files.find((file) => file.path === path)
            const skipped = state.plan.skipped.find((entry) => `${path}/`.startsWith(entry.path.replace(/\/?$/, '/')))
            expect([reviewed, skipped].filter(Boolean), path).toHaveLength(1)
            if (reviewed) expect(shown.includes(`mark ${index};`), path).toBe(!reviewed.secrets)
            else if (skipped.unread) expect(result.verdict, path).not.toMatch(/APPROVED/)
            // Only its name or its folder excuses a file that holds text.
            else if (!['binary', 'empty', 'link'].includes(kind))
              expect(path).toMatch(/^(sub\/)?(vendor|dist)\/|\.(env|lock|png|patch)$/)
          }
        } finally {
          made.remove()
        }
      }),
      15,
    ),
  120_000,
)
