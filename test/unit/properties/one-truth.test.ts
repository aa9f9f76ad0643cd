import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { applyPatch } from 'diff'
import fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { beforeEach, expect, test, vi } from 'vitest'
import { failingFindings } from '../../../cli/gate'
import { textReport } from '../../../cli/text-report'
import { EXPORTS } from '../../../engine/export/formats'
import { resultOf } from '../../../engine/export/result'
import { conclude } from '../../../engine/stages/conclude/confidence'
import { Dismissals } from '../../../engine/triage/dismissals'
import { Triage } from '../../../engine/triage/triage'
import { columnOf, columnsOf, NO_FILTER } from '../../../renderer/board/columns'
import { editMarksOf, marksOf } from '../../../renderer/finding/marks'
import { PassSummary } from '../../../renderer/passes/PassSummary'
import { statusOf } from '../../../renderer/review/stage-status'
import { describeFindings } from '../../../renderer/review/wording'
import { revisedText } from '../../../shared/edit'
import { CrosscheckError } from '../../../shared/errors'
import { ReviewEvent } from '../../../shared/events'
import { fold } from '../../../shared/fold'
import { summaryOf } from '../../../shared/history'
import { Journal } from '../../../shared/journal'
import { ReviewResult } from '../../../shared/result'
import { emptyReview } from '../../../shared/state'
import { scratchFolder } from '../../support/command'
import { edit, problem, report, reviewWith, scriptedModel, vote } from '../../support/scripted-model'
import { holds } from './seeded'

const CODE = ['apples', 'boats', 'cats', 'dogs', 'eels', 'figs'].map((name) => `${name} = 1\n\n\n`).join('')
const at = (name, title, tier = 'BLOCKER') => problem({ quote: `${name} = 1`, title, tier })
const APPLES = at('apples', 'Apples rot')
const BOATS = at('boats', 'Boats sink', 'SUGGESTION')
const CATS = at('cats', 'Cats stray')
const DOGS = at('dogs', 'Dogs bark', 'SUGGESTION')
const EELS = at('eels', 'Eels slip', 'SUGGESTION')
const HARM = problem({ quote: 'boats = 2', title: 'Misspelt harbour' })
const analysers = { analyse: async () => ({ matches: [], defects: [], parser: 'none', failures: [] }) }

let home = ''
let path = ''
beforeEach(() => {
  home = scratchFolder()
  vi.stubEnv('CROSSCHECK_HOME', home)
  path = join(scratchFolder({ 'pyproject.toml': '', 'a.py': CODE }), 'a.py')
})

/** Cats are refuted, no skeptic answers about dogs, and every edit changes a 1 to a 2. `later` is found in pass 2. */
function review(first, later = [], { script = {}, ...surroundings } = {}) {
  const model = scriptedModel({
    review: ({ agent, shared }) => report(...(agent !== 'correctness' ? [] : shared.includes('= 2') ? later : first)),
    vote: ({ ask }) => (ask.includes(DOGS.title) ? Promise.reject(new Error('Down')) : vote(!ask.includes(CATS.title))),
    edit({ ask }) {
      const { quote } = first.find(({ title }) => ask.includes(title)) ?? {}
      return quote && !ask.includes(HARM.title) ? edit([quote, quote.replace('1', '2')]) : edit()
    },
    blame: () => ({ reason: 'The edit did it.', edit: 1 }),
    ...script,
  })
  const request = { input: { kind: 'paths', paths: [path] }, effort: 'deep', passes: later.length > 0 ? 2 : 1 }
  return reviewWith(model, request, { dismissals: new Dismissals(), ...surroundings })
}

/** A review that has ended, opened from its events. */
function opened({ events }) {
  const stored = []
  const journal = new Journal('test', (event) => stored.push(event))
  for (const { review: _, sequence: __, at: ___, ...body } of events) journal.emit(body)
  const { state } = journal
  return {
    state,
    journal,
    stored,
    triage: new Triage(journal, new Dismissals(), analysers, () => conclude(journal, state.rating.opinion)),
    idOf: ({ title }, pass = 1) =>
      Object.values(state.findings).find((it) => it.title === title && it.pass === pass).id,
    result: () => resultOf(state),
  }
}

const text = (result) => textReport(result, (_, words) => words)
const board = ({ findings }) => columnsOf(findings, NO_FILTER, true)
const cardsIn = (columns) => columns.flatMap(({ cards, nits }) => [...cards, ...nits])
const layout = (state) => board(state).map((column) => [column.name, ...cardsIn([column]).map(({ title }) => title)])
const titles = (findings) => findings.map(({ title }) => title).sort()
const matches = (report, pattern) => [...report.matchAll(pattern)].map(([, found]) => found).sort()

function expectAgreement(state) {
  const result = ReviewResult.parse(JSON.parse(EXPORTS.json(state)))
  const columns = board(state)
  const shown = cardsIn(columns.filter(({ name }) => ['Confirmed', 'Unverified', 'Restored'].includes(name)))
  const [blockers, suggestions] = ['BLOCKER', 'SUGGESTION'].map((it) => shown.filter(({ tier }) => tier === it).length)
  const unverified = cardsIn(columns.filter(({ name }) => name === 'Unverified')).length
  const approval = suggestions ? 'APPROVED WITH SUGGESTIONS' : 'APPROVED'
  const verdict = blockers ? 'CHANGES REQUESTED' : unverified ? 'INCOMPLETE' : approval
  const [markdown, terminal, [sarif]] = [EXPORTS.markdown(state), text(result), JSON.parse(EXPORTS.sarif(state)).runs]

  expect([result.verdict, summaryOf(state).verdict, sarif.properties.verdict]).toEqual([verdict, verdict, verdict])
  expect(markdown).toContain(`# Crosscheck: ${verdict}\n\n${blockers} blocker`)
  expect(terminal).toContain(`${verdict}  ${blockers} blocker`)
  expect(result.counts).toMatchObject({ blockers, suggestions, total: shown.length, verify_failed: unverified })
  expect(Number(/(\d+) blocker/.exec(describeFindings(state))?.[1] ?? 0)).toBe(blockers)
  expect(Number(/(\d+) suggestion/.exec(describeFindings(state))?.[1] ?? 0)).toBe(suggestions)
  expect(failingFindings(state, 'blocker')).toHaveLength(blockers)

  expect(new Set(titles(shown)).size).toBe(shown.length)
  expect(titles(result.findings)).toEqual(titles(shown))
  expect(matches(markdown, /^### [A-Z]+: (.*)/gm)).toEqual(titles(shown))
  expect(matches(terminal, /^(?:BLOCKER|SUGGESTION|NIT) (.*)/gm)).toEqual(titles(shown))
  expect(sarif.results.map(({ message }) => message.text.split('\n')[0]).sort()).toEqual(titles(shown))
  expect(matches(EXPORTS.handoff(state), /^### .*\): (.*)/gm)).toEqual(
    titles(result.findings.filter((it) => !it.fixed)),
  )
  expect(titles([...result.findings, ...result.dropped, ...result.set_aside])).toEqual(titles(cardsIn(columns)))
  for (const { verification, votes } of result.findings) {
    if (verification === 'upheld') expect(votes.some(({ real }) => real)).toBe(true)
  }
  expect(applyPatch(CODE, EXPORTS.patch(state))).toBe(result.code)
  expect(readFileSync(path, 'utf8')).toBe(revisedText(state.plan.files[0], state.writtenEdits))
}

test('after any triage, the board, the totals, the verdict, the sidebar and every export agree', async () => {
  const reviewed = await review([APPLES, BOATS, CATS, DOGS, EELS], [HARM, CATS])
  const rule = { id: 'ruff/F1', certain: true }
  for (const [id, line] of [
    ['Figs dry', 16],
    ['Grapes sour', 1],
  ]) {
    const made = { ...reviewed.state.findings[opened(reviewed).idOf(EELS)].reports[0], id, title: id, description: id }
    reviewed.events.push(
      { type: 'found', report: { ...made, agent: 'ruff', rule, quote: id, lines: { line, endLine: line } } },
      { type: 'verified', finding: id, verification: { kind: 'rule' } },
    )
  }
  const names = board(opened(reviewed).state).map(({ name }) => name)
  expect(names).toEqual(['Confirmed', 'Unverified', 'Dropped', 'From an edit', 'Set aside'])
  const ids = Object.keys(opened(reviewed).state.findings)
  const edits = reviewed.state.edits.map(({ id }) => id)
  expect(edits).toHaveLength(2)

  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.tuple(
        fc.constantFrom('dismiss', 'restore', 'unrestore', 'muteRule'),
        fc.constantFrom(...ids),
        fc.constant(''),
      ),
    },
    fc.tuple(fc.constant('chooseEdit'), fc.constantFrom(...edits), fc.boolean()),
    fc.constantFrom(['apply'], ['write', []]),
  )
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 25, size: 'max' }), async (steps) => {
    writeFileSync(path, CODE)
    rmSync(join(home, 'dismissals.json'), { force: true })
    const { state, triage, stored } = opened(reviewed)
    const rejected = new Set()
    for (const [name, ...given] of steps) {
      if (name === 'chooseEdit' && given[1]) rejected.delete(given[0])
      else if (name === 'chooseEdit' && state.edits.some(({ id }) => id === given[0])) rejected.add(given[0])
      await triage[name](...given).catch((error) => {
        if (!(error instanceof CrosscheckError && error.code === 'usage')) throw error
      })
      expectAgreement(state)
      expect(state.edits.filter(({ id }) => rejected.has(id))).toEqual([])
    }
    const reopened = fold(
      emptyReview('test'),
      JSON.parse(JSON.stringify(stored)).map((it) => ReviewEvent.parse(it)),
    )
    expect(resultOf(reopened)).toEqual(resultOf(state))
  })
  await holds(property, 30)
})

test('a problem caused by an edit that was taken back stands apart, and its pass tells of the edit', async () => {
  const { state, result } = await review([BOATS], [HARM])
  expect(result.verdict).toBe('APPROVED WITH SUGGESTIONS')
  expect(layout(state)).toEqual([
    ['Confirmed', BOATS.title],
    ['From an edit', HARM.title],
  ])
  const [first, second] = state.passes.map((pass) =>
    renderToStaticMarkup(createElement(PassSummary, { review: state, pass })),
  )
  expect(first).toContain('1 edit, 1 taken back later')
  expect(second).toContain(`was taken back. It caused a new problem: ${HARM.title}`)
})

test('a stage is ticked only if a model did its work', async () => {
  const ticks = ({ state }) => ['review', 'verify'].map((stage) => statusOf(state, 1, stage))
  expect(ticks(await review([APPLES]))).toEqual(['done', 'done'])
  expect(ticks(await review([]))).toEqual(['done', 'skipped'])
  expect(ticks(await review([DOGS]))).toEqual(['done', 'failed'])
  expect(ticks(await review([], [], { script: { review: () => Promise.reject(new Error('Down')) } }))).toEqual([
    'failed',
    'skipped',
  ])
  expect(ticks(await reviewWith(null, { input: { kind: 'paths', paths: [path] } }))).toEqual(['skipped', 'skipped'])
})

test('a restored finding is never called upheld, and can be put back', async () => {
  const { state, triage, idOf, result } = opened(await review([CATS]))
  const before = result()
  await triage.restore(idOf(CATS))
  expect(result()).toMatchObject({ verdict: 'CHANGES REQUESTED', findings: [{ verification: 'restored' }] })
  for (const report of [text(result()), ...Object.values(EXPORTS).map((format) => format(state))]) {
    expect(report).not.toContain('upheld')
  }
  await triage.unrestore(idOf(CATS))
  expect(result()).toEqual(before)
  await expect(triage.unrestore(idOf(CATS))).rejects.toThrow('was not restored')
})

test('reviewing again keeps a finding restored, until its code changes', async () => {
  const first = opened(await review([CATS]))
  await first.triage.restore(first.idOf(CATS))
  const second = await review([], [], { findEarlier: async () => first.state })
  const third = await review([CATS], [], { findEarlier: async () => second.state })
  for (const { state } of [second, third]) expect(layout(state)).toEqual([['Restored', CATS.title]])

  writeFileSync(path, CODE.replace('cats = 1', 'cats = 1 + fence'))
  expect(layout((await review([CATS], [], { findEarlier: async () => third.state })).state)).toEqual([
    ['Dropped', CATS.title],
  ])
})

test('restoring a repeat restores what it repeats, once', async () => {
  const { state, triage, idOf, result } = opened(await review([APPLES, CATS], [CATS]))
  await triage.restore(idOf(CATS, 2))
  await expect(triage.restore(idOf(CATS, 2))).rejects.toThrow('listed already')
  await triage.dismiss(idOf(CATS, 2), '')
  await triage.restore(idOf(CATS, 2))
  expect([1, 2].map((pass) => columnOf(state.findings[idOf(CATS, pass)]))).toEqual(['Restored', 'Set aside'])
  expect(result().counts.blockers).toBe(2)
})

test('undoing a dismissal leaves a rejected fix rejected, and its mark says if it is on disk', async () => {
  const { state, triage, idOf, result } = opened(await review([APPLES]))
  const mark = () => marksOf(state.findings[idOf(APPLES)], editMarksOf(state).get(idOf(APPLES))).at(-1).word
  await triage.apply()
  await triage.chooseEdit(state.edits[0].id, false)
  await triage.dismiss(idOf(APPLES), '')
  await triage.restore(idOf(APPLES))
  expect([result().patch, mark()]).toEqual(['', 'Fix rejected, still in your file'])
  await triage.apply()
  expect(mark()).toBe('Fix rejected')
})

test('a finding that was dismissed in two reviews is heard again once it is restored in one', async () => {
  const both = [opened(await review([APPLES, EELS])), opened(await review([APPLES, EELS]))]
  for (const { triage, idOf } of both) await triage.dismiss(idOf(APPLES), '')
  await both[0].triage.dismiss(both[0].idOf(EELS), '')
  await both[1].triage.restore(both[1].idOf(APPLES))
  expect(layout((await review([APPLES, EELS])).state)).toEqual([
    ['Confirmed', APPLES.title],
    ['Dismissed', EELS.title],
  ])
})

test('a confidence that rests on fixes says so until they are applied', async () => {
  const { state, triage, result } = opened(await review([APPLES, EELS]))
  for (const report of [text(result()), EXPORTS.markdown(state)]) {
    expect(report).toContain('Confidence: high, once the 2 fixes are applied\n')
  }
  await triage.apply()
  expect(text(result())).toContain('Confidence: high\n')
})

test('lines that all reviewers but one read are not called unread by all', async () => {
  const script = { review: ({ agent }) => (agent === 'correctness' ? Promise.reject(new Error('Down')) : report()) }
  const { result } = await review([], [], { script })
  expect(result.verdict).toBe('INCOMPLETE')
  expect(text(result)).toContain('Reviewers read 18 of 18 lines in 1 file, but not every reviewer finished 18 of them.')
  expect(text(result)).toContain('Not read by every reviewer: ')
})
