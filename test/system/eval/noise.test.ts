import { basename, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { noiseText, scoreNoise } from '../../../bench/eval/noise'
import { scratchFolder } from '../../support/command'
import { temporaryRepository } from '../../support/repository'

const { signal } = new AbortController()

test('counts findings, not places or nits, against the lines that rules read', async () => {
  const folder = scratchFolder({
    'a.py': 'import os\neval(input())\neval(input())\nopen(os.c).read()\n',
    'b.yaml': 'a: 1\n',
  })
  const label = { project: basename(folder), file: 'a.py', line: 2, rule: 'ruff/S307', worth: true }
  const labels = join(scratchFolder({ 'labels.jsonl': JSON.stringify(label) }), 'labels.jsonl')
  const score = await scoreNoise([folder], { labels, list: true }, signal)
  expect(score.total).toMatchObject({ lines: 4, findings: 1, places: 2, linesPerBlocker: 4, worthRaising: 1 })
  expect(noiseText(score)).toContain('a.py:2,3 BLOCKER ruff/S307')
})

test('refuses a folder that no rule reads', async () => {
  await expect(scoreNoise([scratchFolder({ 'b.yaml': 'a: 1\n' })], {}, signal)).rejects.toThrow('no code in a language')
})

test('as a staged change, a rule that needs context counts too', async () => {
  const { root, write, git, remove } = temporaryRepository()
  onTestFinished(remove)
  write({ 'a.py': 'def run(text):\n    return eval(text)\n' })
  git('add', '--all')
  expect((await scoreNoise([root], {}, signal)).total).toMatchObject({ lines: 2, findings: 0 })
  expect((await scoreNoise([root], { staged: true }, signal)).total).toMatchObject({ lines: 2, blockers: 1 })
})
