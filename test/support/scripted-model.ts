import { resultOf } from '../../engine/export/result'
import { defaultProfile } from '../../models/profile'
import { Journal } from '../../shared/journal'
import { ReviewRequest } from '../../shared/request'

/** Which question a call asks, told by a field of the answer that it wants. */
const KINDS = {
  findings: 'review',
  real: 'vote',
  program: 'prove',
  as_claimed: 'witness',
  answer: 'ask',
  replacements: 'edit',
  better: 'judge',
  problem_1: 'recheck',
  edit: 'blame',
  confidence: 'rate',
}
export const kindOf = (schema) => Object.entries(KINDS).find(([field]) => field in schema.properties)?.[1] ?? 'merge'

export const problem = (fields = {}) => ({
  file: '',
  inside: '',
  quote: '',
  failure: fields.title ?? 'It fails.',
  title: 'A problem',
  fix: 'Mend it.',
  tier: 'BLOCKER',
  ...fields,
})
export const report = (...findings) => ({ intent: '', findings, summary: `Found ${findings.length}.` })
export const vote = (real, confidence = 'high') => ({ reason: real ? 'It is so.' : 'It is not so.', real, confidence })
export const edit = (...pairs) => ({ replacements: pairs.map(([find, replace]) => ({ find, replace })), note: '' })

/** A judge that chooses the version which the material does not hold yet: the edit. */
export function preferTheEdit({ shared, ask }) {
  const versionA = ask.slice(ask.indexOf('Version A:\n') + 15, ask.indexOf('\n```\n\nVersion B:'))
  return { reason: 'Compared.', better: versionA.split('\n⋮\n').every((part) => shared.includes(part)) ? 'B' : 'A' }
}

const titleIn = (report) => report.split('. ')[1]

const AGREEABLE = {
  review: () => report(),
  merge: ({ pair }) => titleIn(pair[0]) === titleIn(pair[1]),
  vote: () => vote(true),
  prove: () => ({ reason: 'No run can show it.', program: '' }),
  witness: () => ({ reason: 'It fails as claimed.', as_claimed: true }),
  ask: () => ({ answer: 'It is so.', edit: '' }),
  edit: () => edit(),
  judge: preferTheEdit,
  recheck: () => ({ reason: 'It is gone.', fixed: true }),
  blame: () => ({ reason: 'It was there.', edit: 0 }),
  rate: () => ({ reason: 'Nothing is open.', confidence: 'high' }),
}

/** Returned by a script in place of an answer: what the model wrote, and how it ended. */
export class Raw {
  constructor(answer, ending = 'complete') {
    Object.assign(this, { answer, ending })
  }
}

/** A script answers for one fix of a critique, whose part of the question is `ask`, or for one pair of a merge. */
async function replyOf(answer, kind, question) {
  if (kind !== 'recheck' && kind !== 'merge') return answer(question)
  const fields = Object.keys(question.call.schema.properties)
  const sections = question.ask.split(/^## Problem \d+$/m).slice(1)
  const reportNumbered = (number) => new RegExp(`^- Report ${number}, (.*)`, 'm').exec(question.ask)[1]
  const replies = []
  for (const [index, field] of fields.entries()) {
    const part = kind === 'merge' ? { pair: field.split(' and ').map(reportNumbered) } : { ask: sections[index] }
    const reply = await answer({ ...question, ...part })
    if (reply instanceof Raw) return reply
    replies.push([field, kind === 'merge' ? reply : { outcome: reply.fixed ? 'fixed' : 'not fixed', ...reply }])
  }
  return Object.fromEntries(replies)
}

/** Answers each kind of question with the script's function for it, given `{ shared, ask, agent, call }`. `ask` holds every turn's. */
export function scriptedModel(script = {}, info = {}) {
  const calls = []
  return {
    calls,
    info: {
      name: 'Scripted',
      fingerprint: 'scripted',
      backend: 'cpu',
      contextSize: 32768,
      parallel: 4,
      caveats: [],
      ...info,
    },
    profile: defaultProfile(false),
    countTokens: (text) => Math.ceil(text.length / 4),
    async generate(call, { signal, onProgress }) {
      const kind = kindOf(call.schema)
      calls.push({ kind, ...call })
      const ask = [...(call.prompt.earlier ?? []), call.prompt].map(({ ask }) => ask).join('\n\n')
      const agent = /You are the (\S+) reviewer/.exec(ask)?.[1]
      const reply = await replyOf(script[kind] ?? AGREEABLE[kind], kind, { ...call.prompt, ask, agent, call })
      signal.throwIfAborted()
      const { answer, ending } = reply instanceof Raw ? reply : new Raw(JSON.stringify(reply))
      onProgress?.({ promptRead: 1, thought: '', answer, tokens: 10 })
      return {
        thought: '',
        thoughtCut: false,
        answer,
        ending,
        usage: { promptTokens: 100, cachedTokens: 60, outputTokens: 10 },
      }
    },
    dispose: async () => {},
  }
}

const NO_ANALYSERS = { analyse: async () => ({ matches: [], defects: [], parser: 'none', failures: [] }) }

/** The model is trusted and no analyser runs, unless the request or the surroundings say otherwise. */
export async function reviewWith(model, request, { signal = new AbortController().signal, ...surroundings } = {}) {
  // Playwright uses the scripts above, and cannot load the engine's `?raw` imports.
  const { runReview } = await import('../../engine/pipeline/run-review')
  const events = []
  const journal = new Journal('test', (event) => events.push(event))
  const parsed = ReviewRequest.parse({ trustModel: true, ...request })
  journal.emit({ type: 'started', request: parsed })
  const state = await runReview(parsed, {
    journal,
    signal,
    analysers: NO_ANALYSERS,
    adviceInsteadOf: () => 'Get a better model.',
    openModel: async () => model && { model, release() {} },
    ...surroundings,
  })
  return { state, events, result: resultOf(state), calls: model?.calls }
}

export const reviewText = (text, script, { name = 'shop.py', ...request } = {}, surroundings = {}) =>
  reviewWith(scriptedModel(script), { input: { kind: 'paste', text, name }, ...request }, surroundings)
