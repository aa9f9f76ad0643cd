import { readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { drawsFromBattery } from '../../../cli/watch-power'
import { describeCommit } from '../../../cli/watch-report'
import { notificationForCommit } from '../../../electron/work'
import { Watcher } from '../../../engine/service/watching/watcher'
import { temporaryRepository } from '../../support/repository'
import { problem, Raw, report, vote } from '../../support/scripted-model'
import { CODE, freshHome, hangingAtVotes, request, serviceWith } from '../../unit/history/support'

vi.setConfig({ testTimeout: 60_000 })

const MENDED = CODE.replace('] - prices', '] + prices')
const TITLE = 'Subtracts the quokka'
/** Reports the subtraction only where a change adds it. */
const SCRIPT = {
  review({ shared }) {
    const added = shared.includes(' (new)') ? shared : (shared.match(/^@@ added\n[^@]*/gm) ?? []).join('')
    const quote = /return \w+\[0\] - \w+\[1\]/.exec(added)?.[0]
    return quote ? report(problem({ title: TITLE, quote, file: 'total.txt' })) : report()
  },
}

/** A watcher as one process would have it. */
function watcherWith(script = SCRIPT) {
  const made = serviceWith(script)
  const { service } = made
  const start = service.start.bind(service)
  service.start = (asked, background) => start({ ...asked, trustModel: true, effort: 'quick' }, background)
  const world = { isOnBattery: false, server: null }
  const reviewed = []
  const options = { isOnBattery: () => world.isOnBattery, onReviewed: (commit) => reviewed.push(commit) }
  const watcher = new Watcher(service, { serverFor: () => world.server }, options)
  onTestFinished(() => watcher.dispose())
  /** The commits, oldest first, when nothing more can be done for them. */
  async function drain() {
    for (let before = '', now = ' '; before !== now; ) {
      await watcher.look()
      await watcher.idle()
      const listed = await watcher.look()
      ;[before, now] = [now, JSON.stringify(listed)]
    }
    return (await watcher.look())[0]?.commits.toReversed()
  }
  return { ...made, watcher, world, reviewed, drain }
}

async function watching(script = SCRIPT, files = { 'notes.txt': 'one\n' }) {
  const { home } = freshHome()
  const repository = temporaryRepository(files ?? undefined)
  onTestFinished(repository.remove)
  const made = watcherWith(script)
  await made.watcher.watch(repository.root, null)
  return { ...made, ...repository, home }
}

const subjects = (commits) => commits.map(({ subject }) => subject)
const queued = async ({ watcher }) => subjects((await watcher.look())[0].commits.toReversed())

test('a new commit is reviewed once, across restarts and beside a terminal, and nothing is run or written', async () => {
  const { commit, git, root, home, watcher, drain, reviewed, service } = await watching()
  const terminal = watcherWith()
  await terminal.watcher.watchOnly(root, null)
  await terminal.watcher.look()
  commit({ 'total.txt': CODE }, 'Add total')
  const [[first]] = await Promise.all([drain(), terminal.drain()]).then(() => Promise.all([drain(), terminal.drain()]))
  expect(first.review.ending).toEqual({ kind: 'done' })
  expect(first.open).toMatchObject([{ tier: 'BLOCKER', title: TITLE, place: 'total.txt:2' }])
  expect([subjects(reviewed), subjects(terminal.reviewed)]).toEqual([['Add total'], ['Add total']])
  expect(describeCommit(first)[1]).toBe(`  BLOCKER total.txt:2 ${TITLE}`)
  expect(notificationForCommit(first).title).toBe(`1 blocker in commit ${first.id.slice(0, 7)}`)
  const { request } = await service.open(first.review.id)
  expect([request.prove, request.test, git('status', '--porcelain')]).toEqual([undefined, undefined, ''])

  await watcher.dispose()
  commit({ 'notes.txt': 'two\n' }, 'While closed')
  const restarted = watcherWith()
  const [, second] = await restarted.drain()
  expect(subjects(restarted.reviewed)).toEqual(['While closed'])
  expect(notificationForCommit(second)).toBeNull()
  expect(service.list().reviews).toHaveLength(2)
  const stored = readFileSync(join(home, 'watching.json'), 'utf8')
  expect(JSON.parse(stored).version).toBe(1)
  expect(stored).not.toContain(TITLE)
})

test('a terminal leaves commits to the app while that watches, and two terminals review each once', async () => {
  const { commit, root, watcher, service } = await watching()
  const terminals = [watcherWith(), watcherWith()]
  for (const terminal of terminals) await terminal.watcher.watchOnly(root, null)
  const drainBoth = () => Promise.all(terminals.map(({ drain }) => drain()))
  commit({ 'total.txt': CODE })
  await drainBoth()
  expect(service.list().reviews).toEqual([])
  await watcher.dispose()
  await drainBoth()
  expect(service.list().reviews).toMatchObject([{ verdict: 'CHANGES REQUESTED' }])
})

test("only the user's own new work is queued", async () => {
  const it = await watching()
  const { git, commit, write, outside } = it
  it.world.isOnBattery = true
  git('commit', '--amend', '-m', 'Reworded from before watching')
  git('checkout', '-b', 'topic')
  commit({ 'a.txt': 'a\n' }, 'A')
  commit({ 'b.txt': 'b\n' }, 'B')
  expect(await queued(it)).toEqual(['A', 'B'])

  git('clone', '--branch=main', '.', join(outside, 'other'))
  write({ '../other/c.txt': 'c\n' })
  git('-C', '../other', 'add', '--all')
  git('-C', '../other', 'commit', '-m', 'Pulled')
  git('checkout', 'main')
  git('pull', '../other', 'main')
  git('checkout', 'topic')
  git('rebase', 'main')
  git('commit', '--amend', '-m', 'B, reworded')
  git('reset', '--soft', 'HEAD~1')
  git('commit', '-m', 'B again')
  commit({}, 'Empty')
  write({ 'd.txt': 'd\n' })
  git('add', '--all')
  git('commit', '--author=Other <other@example.com>', '-m', 'By another')
  git('checkout', 'main')
  git('cherry-pick', 'topic')
  git('merge', '--no-ff', '--no-commit', 'topic')
  git('commit', '-m', 'Merge')
  expect(await queued(it)).toEqual(['A', 'B, reworded'])

  commit({ 'e.py': 'if a:\n  b()\nc()\n' }, 'E')
  write({ 'e.py': 'if a:\n  b()\n  c()\n' })
  git('commit', '--all', '--amend', '-m', 'E, indented')
  expect(await queued(it)).toEqual(['A', 'B, reworded', 'E, indented'])
})

test('the first commit of an empty repository is found, and none that is made while watching is off', async () => {
  const it = await watching(SCRIPT, null)
  it.world.isOnBattery = true
  it.commit({ 'a.txt': 'a\n' }, 'First')
  expect(await queued(it)).toEqual(['First'])
  await it.watcher.unwatch(it.root)
  expect(await watcherWith().watcher.look()).toEqual([])
  it.commit({ 'a.txt': 'b\n' }, 'Unwatched')
  await it.watcher.watch(it.root, null)
  expect(await queued(it)).toEqual(['First'])
})

test.each(['here', 'in another process'])('a review that the user starts %s goes first', async (where) => {
  const hanging = hangingAtVotes()
  let isHanging = true
  const script = { ...SCRIPT, vote: () => (isHanging ? hanging.script.vote() : vote(true)) }
  const { commit, watcher, service, drain, asked } = await watching(script)
  commit({ 'total.txt': CODE })
  await watcher.look()
  await hanging.reached
  const readings = asked().filter((kind) => kind === 'review').length
  const [{ id }] = service.list().reviews
  if (where === 'here') {
    expect((await service.start(request({ model: 'none' })).done).ending).toEqual({ kind: 'done' })
  } else {
    const other = serviceWith(hangingAtVotes().script).service
    const users = other.start(request())
    expect(await drain()).toMatchObject([{ isPending: true }])
    other.stop(users.id)
    await users.done
  }
  await watcher.idle()
  expect(service.stateOf(id).ending).toEqual({ kind: 'stopped', interrupted: true })

  isHanging = false
  expect(await drain()).toMatchObject([{ review: { id, verdict: 'CHANGES REQUESTED' } }])
  expect(asked().filter((kind) => kind === 'review')).toHaveLength(readings)
})

test('nothing runs on battery, and a review that the user stops stays stopped', async () => {
  const { reached, script } = hangingAtVotes()
  const { commit, watcher, world, drain, asked, service, models } = await watching({ ...SCRIPT, vote: script.vote })
  world.isOnBattery = true
  commit({ 'total.txt': CODE })
  await drain()
  expect([asked(), (await watcher.look())[0].obstacle]).toEqual([[], 'Waiting for mains power.'])
  world.isOnBattery = false
  await watcher.look()
  await reached
  world.isOnBattery = true
  const [{ review }] = await drain()
  expect(review.ending).toEqual({ kind: 'stopped', interrupted: true })

  world.isOnBattery = false
  await watcher.look()
  await vi.waitFor(() => expect(models.acquire).toHaveBeenCalledTimes(2), 20_000)
  service.stop(review.id)
  expect(await drain()).toMatchObject([{ isPending: false, review: { ending: { kind: 'stopped' } } }])
  expect(models.forgiveCrash).not.toHaveBeenCalled()
})

test('pmset says whether a Mac is on battery', () => {
  expect(drawsFromBattery("Now drawing from 'Battery Power'\n -InternalBattery-0\t80%; discharging")).toBe(true)
  expect(drawsFromBattery("Now drawing from 'AC Power'\n -InternalBattery-0\t80%; charging")).toBe(false)
})

test('no code goes to a server that the user was not told of, even one chosen as the review begins', async () => {
  const { commit, watcher, world, drain, models, root, service } = await watching()
  const stop = service.subscribe(({ type }) => type === 'planned' && Object.assign(world, { server: 'http://box/v1' }))
  commit({ 'total.txt': CODE })
  await drain()
  stop()
  expect(models.acquire).not.toHaveBeenCalled()
  expect((await watcher.look())[0].obstacle).toContain('http://box/v1')
  await watcher.watch(root, 'http://box/v1')
  expect(await drain()).toMatchObject([{ open: [{ title: TITLE }] }])
})

test('a failed review waits, and is tried again', async () => {
  const { commit, drain, models } = await watching()
  models.acquire.mockRejectedValueOnce(new Error('The server is down.'))
  commit({ 'total.txt': CODE })
  expect(await drain()).toMatchObject([{ isPending: true, review: { ending: { kind: 'failed' } } }])
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 6 * 60_000 })
  onTestFinished(() => void vi.useRealTimers())
  expect(await drain()).toMatchObject([{ isPending: false, open: [{ title: TITLE }] }])
})

const tally = (commits) => commits.map(({ open, mended, carried }) => `${open.length}/${mended}/${carried}`)

test('a finding is mended only when its code changes and it is not reported again', async () => {
  const { commit, git, drain } = await watching(SCRIPT, { 'total.txt': '// sums\n' })
  git('branch', 'other')
  commit({ 'total.txt': CODE })
  commit({ 'total.txt': `// A comment.\n${CODE}` })
  git('checkout', 'other')
  commit({ 'total.txt': '// adds\n' })
  git('checkout', 'main')
  expect(tally(await drain())).toEqual(['1/0/0', '0/0/0', '0/0/0'])
  commit({ 'total.txt': CODE.replaceAll('prices', 'costs') })
  expect(tally(await drain())).toEqual(['0/0/1', '0/0/0', '0/0/0', '1/0/0'])
  git('mv', 'total.txt', 'sum.txt')
  commit()
  expect(tally(await drain())[3]).toBe('1/0/0')
  commit({ 'sum.txt': MENDED })
  expect(tally(await drain())[3]).toBe('0/1/0')
})

test('an amend mends too, and a dismissal closes a finding', async () => {
  const { commit, write, git, drain, service } = await watching()
  commit({ 'total.txt': CODE })
  await drain()
  write({ 'total.txt': MENDED })
  git('commit', '--all', '--amend', '--no-edit')
  commit({ 'total.txt': CODE })
  const commits = await drain()
  expect(tally(commits)).toEqual(['0/1/0', '0/0/0', '1/0/0'])
  await service.triage(commits[2].review.id, (it) => it.dismiss(commits[2].open[0].id, 'Meant.'))
  expect(tally(await drain())[2]).toBe('0/0/0')
})

test('a review whose reviewers failed mends nothing', async () => {
  let isBroken = false
  const { commit, drain, service, watcher } = await watching({
    review: (question) => (isBroken ? new Raw('{', 'looped') : SCRIPT.review(question)),
  })
  commit({ 'total.txt': CODE })
  await drain()
  isBroken = true
  commit({ 'total.txt': MENDED })
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  for (let tries = 0; tries < 3; tries++) {
    await drain()
    vi.setSystemTime(Date.now() + 6 * 60_000)
  }
  const [later, first] = (await watcher.look())[0].commits
  expect([later.isPending, first.open.length, service.list().reviews.length]).toEqual([false, 1, 2])
})

test('what cannot be watched says why', async () => {
  const { watcher, root, outside, git } = await watching()
  await expect(watcher.watch(outside, null)).rejects.toThrow('is not in a git repository')
  git('config', 'core.logAllRefUpdates', 'false')
  await expect(watcher.watch(root, null)).rejects.toThrow('keeps no reflog')
  renameSync(root, `${root}-moved`)
  expect((await watcher.look())[0].obstacle).toContain('does not exist')
})
