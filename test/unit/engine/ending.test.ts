import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { createAnalysers } from '../../../engine/analysers/analysers'
import { resultOf } from '../../../engine/export/result'
import { endReview } from '../../../engine/pipeline/ending'
import { ReviewService } from '../../../engine/service/service'
import { ModelLibrary } from '../../../models/library/library'
import { fold } from '../../../shared/fold'
import { canResume, INTERRUPTED } from '../../../shared/history'
import { Journal } from '../../../shared/journal'
import { emptyReview } from '../../../shared/state'
import { scratchFolder } from '../../support/command'
import { temporaryRepository } from '../../support/repository'
import { scriptedEndpoint } from '../../support/scripted-endpoint'
import { edit, problem, report, reviewText, reviewWith, scriptedModel } from '../../support/scripted-model'
import { CODE, freshHome, hangingAtVotes, request, SCRIPT, serviceWith } from '../history/support'

const analysers = createAnalysers()
afterAll(() => analysers.dispose())

const down = () => Promise.reject(new Error('The server answered 500.'))

test.each(['Stop', 'the time limit', 'a failure', 'a crash'])(
  '%s in the middle of reading keeps to the dismissals',
  async (how) => {
    const { home } = freshHome()
    const first = serviceWith().service
    const { id: earlier, findings } = await first.start(request({ passes: 1 })).done
    await first.triage(earlier, (triage) => triage.dismiss(Object.keys(findings)[0], 'Meant'))

    let hang: () => void
    const hanging = new Promise((resolve) => (hang = resolve))
    const review = (prompt) => (prompt.agent === 'correctness' ? SCRIPT.review(prompt) : new Promise(() => hang()))
    const failing = (prompt) => (prompt.agent === 'correctness' ? SCRIPT.review(prompt) : report(problem()))
    let { service, model } = serviceWith({ review: how === 'a failure' ? failing : review })
    if (how === 'a failure') Object.defineProperty(model.profile.sampling, 'verify', { get: () => JSON.parse('') })
    const { id, done } = service.start(request({ cache: false, maxTime: how === 'the time limit' ? 1 : undefined }))
    if (how === 'Stop' || how === 'a crash') {
      await hanging
      await vi.waitFor(() => expect(serviceWith().service.stateOf(id).findings).not.toEqual({}), 20_000)
    }
    if (how === 'Stop') service.stop(id)
    if (how === 'a crash') {
      rmSync(join(home, 'history', 'running'), { recursive: true })
      service = serviceWith().service
    } else await done

    const state = await service.open(id)
    expect(state.ending.kind).toBe(how === 'a failure' ? 'failed' : 'stopped')
    expect(resultOf(state).set_aside).toMatchObject([
      { title: 'Subtracts the quokka', reason: 'You dismissed it: Meant' },
    ])
  },
)

describe('a fix that failed its recheck', () => {
  const TEXT = 'def a(x):\n    return x / 3\n\n\ndef b(x):\n    return x + 1\n'
  const [first, second] = [problem({ quote: 'x / 3', title: 'Thirds' }), problem({ quote: 'x + 1', title: 'Adds one' })]
  /** The fix of pass 2 uses what that of pass 1 imports, and pass 3 finds the first of them harmful. */
  const script = (atLast) => ({
    review: ({ shared }) => {
      if (shared.includes('x / 3')) return report(first)
      return shared.includes('x + 1')
        ? report(second)
        : report(problem({ quote: 'math.floor(x / 2)', title: 'Loses halves' }))
    },
    edit: ({ ask }) => {
      if (ask.includes('Loses halves')) return atLast()
      if (ask.includes('Adds one')) return edit(['x + 1', 'math.ceil(x)'])
      return edit(['def a', 'import math\n\n\ndef a'], ['x / 3', 'math.floor(x / 2)'])
    },
    blame: ({ ask }) => ({ reason: '', edit: ask.includes('Loses halves') ? 1 : 0 }),
  })

  test.each(['the editor gives up', 'Stop'])('goes with the edit that needs it, when %s', async (how) => {
    const controller = new AbortController()
    const atLast = () => (how === 'Stop' ? controller.abort() : edit())
    const { result, events } = await reviewText(
      TEXT,
      script(atLast),
      { agents: ['correctness'], passes: 3, effort: 'deep' },
      { signal: controller.signal, analysers },
    )
    expect(events.filter(({ type }) => type === 'edit-accepted')).toHaveLength(2)
    expect(result).toMatchObject({ code: TEXT, findings: [{ fixed: false }, { fixed: false }] })
    expect(result.findings[1].rejected_edits).toMatchObject([
      { reason: expect.stringContaining('An edit that it needs') },
    ])
  })

  test('is taken back wherever the process dies after the recheck', async () => {
    const failing = {
      ...script(),
      recheck: () => ({ reason: 'Still wrong.', fixed: false }),
      review: ({ shared }) => (shared.includes('x / 3') ? report(first) : report()),
    }
    const { events } = await reviewText(TEXT, failing, { agents: ['correctness'] })
    const known = events.findIndex(({ type }) => type === 'edit-faulted')
    expect(known).toBeGreaterThan(0)
    for (let last = known; last < events.length - 1; last++) {
      const journal = new Journal(structuredClone(fold(emptyReview('test'), events.slice(0, last + 1))), () => {})
      await endReview(journal, INTERRUPTED, { analysers })
      expect(resultOf(journal.state), events[last].type).toMatchObject({ code: TEXT, confidence: 'low' })
    }
  })

  test('leaves no word that the tests pass on code that they never saw', async () => {
    const cwd = scratchFolder({ 'a.py': TEXT })
    const controller = new AbortController()
    const model = scriptedModel(script(() => controller.abort()))
    const asked = {
      input: { kind: 'paths', paths: ['a.py'], cwd },
      agents: ['correctness'],
      passes: 3,
      effort: 'deep',
      test: { command: 'true', cwd },
    }
    const { result } = await reviewWith(model, asked, { signal: controller.signal })
    expect(result.evidence).toContain(
      'The code was run: the tests pass as submitted, and were not run on the final code.',
    )
  })
})

describe('what a later pass finds in code that other files have too', () => {
  async function reviewed(quote, culprit) {
    const common = 'def pay(order):\n    charge(order.total)\n    audit(order.total)\n'
    const repository = temporaryRepository({
      'b.py': common,
      'c.py': common,
      'a.py': 'def pay(order):\n    audit(order.total)\n',
    })
    onTestFinished(repository.remove)
    repository.write({ 'a.py': 'def pay(order):\n    audit(order.total)\n    done()\n    bill(order.net)\n' })
    const model = scriptedModel({
      review: ({ shared }) =>
        report(
          shared.includes('bill(')
            ? problem({ quote: 'bill(order.net)', title: 'Leaves out tax' })
            : problem({ quote, title: 'Counts twice', tier: 'SUGGESTION' }),
        ),
      edit: ({ ask }) => (ask.includes('Counts twice') ? edit() : edit(['bill(order.net)', 'charge(order.total)'])),
      blame: () => ({ reason: '', edit: culprit }),
      judge: ({ ask }) => ({ reason: '', better: /Version A:.*bill.*Version B/s.test(ask) ? 'B' : 'A' }),
    })
    const input = { kind: 'git', cwd: repository.root, target: { kind: 'local' } }
    return (await reviewWith(model, { input, agents: ['correctness'], effort: 'deep' })).result
  }

  test.each(['charge(order.total)', 'audit(order.total)'])('takes back the edit that caused it: %s', async (quote) => {
    expect(await reviewed(quote, 1)).toMatchObject({ patch: '', systemic: [], findings: [{ fixed: false }] })
  })

  test('is systemic if no edit caused it', async () => {
    const result = await reviewed('audit(order.total)', 0)
    expect(result).toMatchObject({ systemic: [{ title: 'Counts twice' }], findings: [{ fixed: true }] })
  })
})

test.each(['edit', 'judge', 'rate'])(
  'a server that fails at each %s call leaves a review that can be resumed',
  async (kind) => {
    freshHome()
    const { id, done } = serviceWith({ ...SCRIPT, [kind]: down }).service.start(request({ passes: 1 }))
    const state = await done
    expect(state.passes[0].stages.revise).toBe(kind === 'rate' ? 'done' : 'failed')
    expect(canResume(state)).toBe(true)

    const { service, asked } = serviceWith()
    const resumed = await (await service.resume(id)).done
    expect([resumed.edits.length, resumed.rating.confidence, canResume(resumed)]).toEqual([1, 'high', false])
    expect(asked()).not.toContain('review')
  },
)

test.each(['review', 'vote'])('a stage whose %s calls all fail has no tick', async (kind) => {
  const { state } = await reviewText(CODE, { ...SCRIPT, [kind]: down })
  expect(state.passes[0].stages[kind === 'vote' ? 'verify' : kind]).toBe('failed')
})

test('resuming with the endpoint down keeps the findings, and can be done again when it is up', async () => {
  freshHome()
  const { script, reached } = hangingAtVotes()
  const server = await scriptedEndpoint(script)
  const open = ({ url }) => {
    const service = new ReviewService(new ModelLibrary('the test', { url, timeoutSeconds: 1 }))
    onTestFinished(() => service.dispose())
    return service
  }
  const service = open(server)
  const { id, done } = service.start(request({ passes: 1 }))
  await reached
  service.stop(id)
  const { findings } = resultOf(await done)
  await server.close()

  const state = await (await service.resume(id)).done
  expect(state.ending).toMatchObject({
    kind: 'failed',
    failure: { message: expect.stringContaining('earlier findings are kept') },
  })
  expect(resultOf(state)).toMatchObject({ verdict: 'CHANGES REQUESTED', findings })
  expect(fold(emptyReview(id), service.events(id)).findings).toEqual(state.findings)

  const again = await scriptedEndpoint(SCRIPT)
  onTestFinished(again.close)
  expect((await (await open(again).resume(id)).done).edits).toHaveLength(1)
})

test.each(['a listener', 'the tokenizer', 'releasing the model'])(
  'a throw from %s leaves the service free',
  async (where) => {
    freshHome()
    vi.spyOn(console, 'error').mockImplementation(() => {})
    onTestFinished(() => void vi.restoreAllMocks())
    const { service, model, models } = serviceWith()
    const fault = () => {
      throw new Error('A fault.')
    }
    const release = vi.fn(where === 'releasing the model' ? fault : undefined)
    models.acquire.mockResolvedValueOnce({
      model: where === 'the tokenizer' ? { ...model, countTokens: fault } : model,
      release,
    })
    if (where === 'a listener') service.subscribe(({ type }) => type === 'started' || fault())
    const [first, second] = [service.start(request()), service.start(request({ seed: 1 }))]
    expect((await first.done).ending.kind).toBe(where === 'the tokenizer' ? 'failed' : 'done')
    expect(release).toHaveBeenCalledOnce()
    expect((await second.done).ending).toEqual({ kind: 'done' })
  },
)

describe('a queued review', () => {
  async function queued() {
    freshHome()
    const cwd = scratchFolder({ 'total.txt': CODE })
    const { script, reached } = hangingAtVotes()
    const { service } = serviceWith(script)
    const ahead = service.start(request())
    await reached
    const queue = (path) => service.start(request({ input: { kind: 'paths', paths: [path], cwd } }))
    return { service, ahead, queue, change: () => writeFileSync(join(cwd, 'total.txt'), 'other') }
  }

  test('has read its input before its turn comes', async () => {
    const { service, ahead, queue, change } = await queued()
    const { id } = queue('total.txt')
    await vi.waitFor(
      () => expect(service.stateOf(id)).toMatchObject({ isQueued: true, plan: { title: 'total.txt' } }),
      20_000,
    )
    change()
    service.stop(ahead.id)
    await vi.waitFor(() => expect(service.stateOf(id).findings).not.toEqual({}), 20_000)
  })

  test('is refused without waiting', async () => {
    const { queue } = await queued()
    expect((await queue('gone.txt').done).ending).toMatchObject({ kind: 'failed', failure: { code: 'input' } })
  })

  test('keeps its input across a quit that comes at once', async () => {
    const { service, queue, change } = await queued()
    const { id } = queue('total.txt')
    await service.dispose()
    change()
    expect((await (await serviceWith().service.resume(id)).done).verdict).toBe('CHANGES REQUESTED')
  })
})
