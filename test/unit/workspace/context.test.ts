import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { readProject } from '../../../engine/intake/project'
import { enclosingProject } from '../../../engine/workspace/enclosing-project'
import { readInside } from '../../../platform/confine'
import { ReviewRequest } from '../../../shared/request'
import { tree } from './tree'

const request = (more = {}) => ReviewRequest.parse({ input: { kind: 'paste', text: 'x' }, ...more })
beforeEach(() => void vi.stubEnv('CROSSCHECK_HOME', tree()))
afterEach(() => vi.unstubAllEnvs())

test('only text files inside the root are read', async () => {
  const top = tree({ 'out.py': 'x', 'root/a.py': '\uFEFFa', 'root/bin': 'a\0', 'root/big': 'x'.repeat(3e6) })
  const root = join(top, 'root')
  symlinkSync(join(top, 'out.py'), join(root, 'link.py'))
  symlinkSync(top, join(root, 'up'))
  execFileSync('mkfifo', [join(root, 'pipe')])
  expect(await readInside(root, './a.py')).toEqual({ text: 'a', mark: 'utf-8' })
  for (const path of [
    '../out.py',
    join(top, 'out.py'),
    'link.py',
    'up/out.py',
    'pipe',
    'bin',
    'big',
    '',
    'a\0',
    'no',
  ]) {
    expect(await readInside(root, path), path).toBeNull()
  }
})

test('the enclosing project is a repository, else the nearest marker, and never home', async () => {
  const home = tree({
    '.git/HEAD': '',
    'repo/.git': '',
    'repo/web/package.json': '',
    'app/A.xcodeproj/p': '',
    'loose/a': '',
  })
  vi.stubEnv('HOME', home)
  expect(enclosingProject(join(home, 'repo/web/a.ts'))).toBe(join(home, 'repo'))
  expect(enclosingProject(join(home, 'app/Views/A.swift'))).toBe(join(home, 'app'))
  expect(enclosingProject(join(home, 'app'))).toBe(join(home, 'app'))
  expect(enclosingProject(join(home, 'loose/a'))).toBeNull()
})

test('rules come from each folder down to the files, once each, and never from outside', async () => {
  const root = tree({
    'AGENTS.md': 'Root\n',
    'a/AGENTS.md': 'A\n',
    'a/CLAUDE.md': 'A\r\n',
    'a/b/CLAUDE.md': '@AGENTS.md\n',
    'a/b/REVIEW.md': 'B',
    'other/AGENTS.md': 'Other',
    '.env': 'KEY=1',
  })
  symlinkSync('AGENTS.md', join(root, 'CLAUDE.md'))
  symlinkSync(join(tree({ 'x.md': 'Outside' }), 'x.md'), join(root, 'REVIEW.md'))
  symlinkSync('../.env', join(root, 'a/REVIEW.md'))
  expect((await readProject(root, ['a/b/c.py', '../other/d.py'], request())).rules).toEqual([
    { source: 'AGENTS.md', folder: '', text: 'Root' },
    { source: 'a/AGENTS.md', folder: 'a', text: 'A' },
    { source: 'a/b/REVIEW.md', folder: 'a/b', text: 'B' },
  ])
  for (const place of [root, null]) {
    expect((await readProject(place, [], request({ rules: 'Mine' }))).rules).toMatchObject([{ text: 'Mine' }])
  }
})

test.each([
  [
    'A.xcodeproj/project.pbxproj',
    'IPHONEOS_DEPLOYMENT_TARGET = 17.0;\nIPHONEOS_DEPLOYMENT_TARGET = 9.3;\nSWIFT_VERSION = 5.0;',
    ['9.3', '5.0'],
  ],
  ['Package.swift', '// swift-tools-version: 5.9\n// .iOS(.v12)\nplatforms: [.iOS(.v16_4)]', ['16.4', '5.9']],
  ['Podfile', "# platform :ios, '9.0'\nplatform :ios, '15.0'", ['15.0']],
  ['pyproject.toml', '[project]\nrequires-python = ">=3.10"', ['>=3.10']],
  ['setup.py', 'setup(\n    python_requires=">=3.8, <4",\n)', ['>=3.8, <4']],
  ['.python-version', '3.12.1\n', ['3.12.1']],
  ['package.json', '{ broken', []],
])('facts from %s', async (path, text, versions) => {
  const { facts } = await readProject(tree({ [path]: text }), ['src/a'], request())
  expect(facts.map((fact) => / is (.*) \(/.exec(fact)?.[1])).toEqual(versions)
})

test('the nearest manifest speaks in a monorepo', async () => {
  const react = (range: string) => JSON.stringify({ dependencies: { react: range } })
  const root = tree({ 'package.json': react('17.0.2'), 'web/package.json': react('^19.0.0') })
  const { facts } = await readProject(root, ['web/src/A.tsx'], request())
  expect(facts).toEqual(['The React version under web/ is ^19.0.0 (web/package.json).'])
})

test("reviewers come from the data folder and the project, and the user's own win", async () => {
  vi.stubEnv('CROSSCHECK_HOME', tree({ 'reviewers/money.md': 'Mine', 'reviewers/notes.txt': 'No' }))
  const root = tree({
    '.crosscheck/reviewers/money.md': 'Theirs',
    '.crosscheck/reviewers/i18n.md': '---\nname: x\n---\nStrings',
  })
  expect((await readProject(root, [], request())).reviewers).toEqual([
    { name: 'money', brief: 'Mine' },
    { name: 'i18n', brief: 'Strings' },
  ])
})
