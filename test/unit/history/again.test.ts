import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { textReport } from '../../../cli/text-report'
import { resultOf } from '../../../engine/export/result'
import { followCode } from '../../../engine/triage/code-fate'
import { scratchFolder } from '../../support/command'
import { problem, report, vote } from '../../support/scripted-model'
import { repository } from '../engine/git/support'
import { freshHome, request, serviceWith } from './support'

const FILLER = Array.from({ length: 8 }, (_, at) => `step${at} = ${at}\n`).join('')
const CODE = `def half(n):\n    return n / 3\n${FILLER}def first(rows):\n    return rows[1]\n`
const divisor = problem({ quote: 'return n / 3', title: 'Divides by three' })
const index = problem({ quote: 'return rows[1]', title: 'Skips the first row' })

beforeEach(() => void freshHome())

function reviewing(input = { kind: 'paths', paths: [join(scratchFolder({ 'a.txt': CODE }), 'a.txt')] }) {
  const says = { findings: [], real: true }
  const { service, model } = serviceWith({ review: () => report(...says.findings), vote: () => vote(says.real) })
  const review = async (findings, { real = true, ...fields } = {}) => {
    Object.assign(says, { findings, real })
    model.calls.length = 0
    const state = await service.start(request({ input, revise: false, ...fields })).done
    return { id: state.id, ...resultOf(state), calls: [...model.calls] }
  }
  return { service, review, write: (text) => writeFileSync(input.paths[0], text) }
}

test('a finding in untouched code still counts when the model is silent, and only changed code is fixed', async () => {
  const { review, write } = reviewing()
  const first = await review([divisor, index])
  expect(first.comparison).toBeNull()
  write(`\n\n${CODE.replace('[1]', '[0]')}`)
  const second = await review([problem({ quote: 'rows[0]', title: 'An empty list crashes' })])
  expect(second.findings).toMatchObject([{ title: divisor.title, line: 4, verification: 'upheld' }, { line: 14 }])
  expect(second.comparison).toEqual({
    previous: first.id,
    still_there: [second.findings[0].id],
    new: [second.findings[1].id],
    fixed: [{ title: index.title, file: expect.stringContaining('a.txt') }],
    unchecked: [],
  })
  expect(textReport(second, (_, text) => text)).toContain('Since the last review: 1 new, 1 still there, 1 fixed')

  const third = await review([])
  expect(third).toMatchObject({ calls: [], counts: { total: 2 }, comparison: { new: [], fixed: [] } })
  const afresh = await review([], { cache: false })
  expect(afresh.calls.filter(({ kind }) => kind === 'review')).toHaveLength(2)
  expect(afresh).toMatchObject({ verdict: 'CHANGES REQUESTED', counts: { total: 2 } })
})

test('a guard beside the line is a fix if the skeptics say so, but a change of mind about untouched code is none', async () => {
  const { review, write } = reviewing()
  await review([divisor, index])
  write(CODE.replace('    return rows', '    rows = [0, *rows]\n    return rows'))
  expect((await review([], { real: false })).comparison).toMatchObject({
    fixed: [{ title: index.title }],
    unchecked: [{ title: divisor.title }],
  })
})

test('another task, or what is uncommitted after a commit, is not the same thing again', async () => {
  const { root, write, commit } = repository({ 'a.txt': 'start\n' })
  const { review } = reviewing({ kind: 'git', cwd: root, target: { kind: 'local' } })
  write({ 'a.txt': CODE })
  await review([divisor])
  expect(await review([], { task: 'Check the names' })).toMatchObject({ comparison: null, findings: [] })
  expect((await review([])).comparison.still_there).toHaveLength(1)
  commit()
  write({ 'a.txt': `${CODE}more = 1\n` })
  expect(await review([])).toMatchObject({ comparison: null, findings: [] })
})

test('reviewers are told of a dismissal after the code, and it costs unchanged code no call', async () => {
  const { service, review, write } = reviewing()
  const first = await review([divisor])
  await service.triage(first.id, (it) => it.dismiss(first.findings[0].id, 'Thirds are meant'))
  expect((await review([])).calls.filter(({ kind }) => kind === 'review')).toEqual([])

  write(`${CODE}more = 1\n`)
  const { calls, findings } = await review([])
  expect(findings).toEqual([])
  expect(calls[0].prompt.ask).toContain('Remark: "Divides by three". Their answer: "Thirds are meant"')
  expect(calls[0].prompt.shared).not.toContain('Thirds')
})

test.each([
  ['moved and indented', `x = 1\n${CODE.replace('    return n', '        return n')}`, false],
  ['rewritten', CODE.replace('/ 3', '/ 2'), true],
  ['removed', FILLER, true],
])('code that was %s', (_, text, hasChanged) => {
  const { code } = followCode({ ...divisor, lines: { line: 2, endLine: 2 } }, { text: CODE }, { text })
  expect(code === 'changed').toBe(hasChanged)
})
