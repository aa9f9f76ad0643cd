import { cpSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import Libsql from 'libsql'
import { expect, onTestFinished, test } from 'vitest'
import { fold } from '../../../shared/fold'
import { titleOf } from '../../../shared/history'
import { titleOfPaste } from '../../../shared/paste-title'
import { elapsedMs, emptyReview } from '../../../shared/state'
import { temporaryRepository } from '../../support/repository'
import { CODE, freshHome, request, serviceWith } from './support'

const titles = (service, search = '') => service.list({ search }).reviews.map(({ title }) => title)
const paste = (text, fields = {}) => request({ input: { kind: 'paste', text }, ...fields })

function shop() {
  const made = temporaryRepository({ 'src/total.go': CODE })
  onTestFinished(made.remove)
  return { ...made, root: realpathSync(made.root) }
}

test.each([
  ['import os\n# Sums\nasync def total(prices):\n  pass', 'total'],
  [
    'import SwiftUI\n@MainActor final class CheckoutViewModel: ObservableObject {\n  func pay() {}',
    'CheckoutViewModel',
  ],
  ["const fs = require('fs')\nexport const Search = ({ query }) => null", 'Search'],
  ['export default function Page() {}', 'Page'],
  ['package main\r\nfunc (c *Cart) Add(item Item) {\r\n', 'Add'],
  ['pub(crate) fn parse<T>(text: &str) {}', 'parse'],
  ['#include <stdio.h>\nstatic int main(void) {', 'main'],
  ['CREATE TABLE IF NOT EXISTS orders (id INT);', 'orders'],
  ['def 合計(x):', '合計'],
  ['class sizes are growing\n', 'class sizes are growing'],
  [`x = ${'😀'.repeat(80)}`, `x = ${'😀'.repeat(56)}…`],
  ['{}', 'Pasted code'],
])('a paste is titled by its first declaration, or else its first line: %j', (text, title) => {
  expect(titleOfPaste(text, 'code')).toBe(title)
})

test('prose is titled by its heading, other text by the task, and unmasked text is never quoted', () => {
  expect(titleOfPaste('Draft\n\n## Series A memo\n\ndef x():', 'prose', 'Check it')).toBe('Series A memo')
  expect(titleOfPaste('# a comment\nx = 1', 'code', '\nAdd up the basket\nand more')).toBe('Add up the basket')
  expect(titleOfPaste('KEY = "hunter2"', null)).toBe('Pasted code')
})

test('a paste is listed by what it holds, also while queued, and its file keeps its name', async () => {
  freshHome()
  const { service } = serviceWith()
  const first = service.start(paste('def total(prices):\n    return sum(prices)\n', { language: 'python' }))
  const second = service.start(request({ input: { kind: 'paths', paths: ['src/total.go'], cwd: shop().root } }))
  expect(service.stateOf(second.id).isQueued).toBe(true)
  expect(titleOf(service.stateOf(second.id))).toBe('total.go')
  expect(titles(service)).toEqual(['total.go', 'total'])
  await second.done
  expect((await first.done).plan.files).toMatchObject([{ path: 'paste.py' }])
  expect(titles(service)).toEqual(['total.go', 'total'])
})

test('the wait in the queue is not counted as work', () => {
  const events = [
    { type: 'started', request: request(), at: 1000 },
    { type: 'queue', waiting: true, at: 1000 },
    { type: 'queue', waiting: false, at: 61_000 },
    { type: 'aggregated', verdict: 'APPROVED', incomplete: [], at: 64_000 },
  ].map((event, index) => ({ ...event, review: 'one', sequence: index + 1 }))
  expect(elapsedMs(fold(emptyReview('one'), events.slice(0, 2)), 50_000)).toBe(0)
  const state = fold(emptyReview('one'), events)
  expect([elapsedMs(state, 66_000), state.msToVerdict]).toEqual([5000, 3000])
})

test("a repository's files, folders and changes share a project, and a busy one crowds out no other", async () => {
  freshHome()
  const { service } = serviceWith()
  const { root } = shop()
  await service.start(request()).done
  for (const input of [
    { kind: 'paths', paths: ['total.go'], cwd: join(root, 'src') },
    { kind: 'paths', paths: [join(root, 'src')] },
    { kind: 'git', cwd: join(root, 'src'), target: { kind: 'staged' } },
  ])
    await service.start(request({ input })).done
  const projects = (query) => service.list(query).reviews.map(({ project }) => project)
  expect(projects({})).toEqual([root, root, root, null])
  expect(projects({ limit: 2 })).toEqual([root, root])
  expect(projects({ limit: 2, byProject: true })).toEqual([root, root, null])
})

test('a new name is kept and found, can be taken back, and does not end the comparison', async () => {
  freshHome()
  const { service } = serviceWith()
  const asked = request({ input: { kind: 'paths', paths: ['src/total.go'], cwd: shop().root } })
  const { id } = await service.start(asked).done
  await service.rename(id, ' Before the\nlaunch ')
  expect(titles(serviceWith().service, 'launch')).toEqual(['Before the launch'])
  expect((await service.start(asked).done).compared).not.toBeNull()
  await service.rename(id, '')
  expect(titles(service)).toEqual(['total.go', 'total.go'])
})

test("search finds a part of a name, a rule's id, and Japanese text", async () => {
  freshHome()
  const { service } = serviceWith()
  await service.start(request({}, 'let model = CheckoutViewModel()\n// 税込みの合計金額を返すガイド\n', 'a.swift')).done
  const { findings } = await service.start(request({}, 'def f(rows=[]):\n    rows.append(1)\n', 'b.py')).done
  for (const search of ['viewmodel', '合計', '合計金額', '税', 'ガイド'.normalize('NFD')])
    expect(titles(service, search), search).toEqual(['a.swift'])
  expect(Object.values(findings).map(({ rule }) => rule?.id)).toContain('ruff/B006')
  for (const search of ['ruff/B006', 'b006']) expect(titles(service, search)).toEqual(['b.py'])
  expect(titles(service, '小計')).toEqual([])
})

test('reviews of release 22743ed gain their projects, their titles and the better search', async () => {
  const { home, file } = freshHome()
  const { root } = shop()
  cpSync(join(import.meta.dirname, '../../fixtures/release-22743ed/home'), home, { recursive: true })
  // The release's two pastes become one without a name, and one file of a repository.
  const old = new Libsql(file)
  const change = (from, to, ...parameters) =>
    old.prepare(`UPDATE events SET body = ${to} WHERE ${from}`).run(parameters)
  change("body ->> '$.request.input.name' = 'sums.py'", "json_remove(body, '$.request.input.name')")
  change("body ->> '$.plan.title' = 'sums.py'", "json_set(body, '$.plan.title', 'paste.py')")
  const input = JSON.stringify({ kind: 'paths', paths: ['total.go'], cwd: join(root, 'src') })
  change("body ->> '$.request.input.name' = 'stopped.py'", "json_set(body, '$.request.input', json(?))", input)
  old.close()

  const { service } = serviceWith()
  const expected = [
    { title: 'stopped.py', project: root },
    { title: 'Uncommitted changes', project: '/Users/dev/shop' },
    { title: 'half', project: null },
  ]
  const { reviews } = service.list({ search: 'verflow' })
  expect(reviews).toMatchObject(expected)
  expect(titles(service, 'shop')).toEqual(['Uncommitted changes'])
  // A later event writes the summary anew.
  for (const { id } of reviews) await service.rename(id, '')
  expect(service.list().reviews).toMatchObject(expected)
})
