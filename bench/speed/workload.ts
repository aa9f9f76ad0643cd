import { mapValues } from 'es-toolkit'
import type { Call, Model } from '../../models/model'
import { defaultProfile } from '../../models/profile'
import type { Purpose } from '../../shared/model'
import type { Effort } from '../../shared/request'
import { answering, runReview } from '../eval/bench'
import { shopModule, TABLES } from './samples'

export const OUTPUT_TOKENS = 96
const FAULTY = TABLES.slice(0, 3)

export interface RecordedCall {
  readonly pass: number
  readonly purpose: Purpose
  readonly prompt: Call['prompt']
  /** The finding that it is about, if any. */
  readonly about: string | undefined
}

const faultIn = (table: string) => `first_${table} = page * 20`
const fixIn = (table: string) => `first_${table} = (page - 1) * 20`
const titleFor = (table: string) => `The first page of ${table} is skipped`
const subjectOf = ({ ask }: Call['prompt']) => FAULTY.find((table) => ask.includes(titleFor(table)))

const findingIn = (table: string) => ({
  file: 'shop.py',
  inside: `total_${table}`,
  quote: faultIn(table),
  failure: `Pages start at 1, so page 1 begins at row 20. A customer with 15 ${table} is given a total of 0.`,
  title: titleFor(table),
  fix: 'Subtract one from the page before multiplying.',
  tier: 'BLOCKER',
})

/** Answers that lead the engine through three confirmed and fixed blockers. One object fits every question. */
function answerTo({ purpose, prompt, schema }: Call): object {
  const forEach = (value: unknown) => (schema?.type === 'object' ? mapValues(schema.properties, () => value) : {})
  if (purpose === 'merge') return forEach(false)
  if (purpose === 'recheck') return forEach({ reason: '', outcome: 'fixed' })
  const { shared, ask } = prompt
  const table = subjectOf(prompt) ?? ''
  const isFinder = ask.includes('You are the correctness reviewer')
  return {
    findings: isFinder ? FAULTY.filter((table) => shared.includes(faultIn(table))).map(findingIn) : [],
    replacements: [{ find: faultIn(table), replace: fixIn(table) }],
    better: ask.indexOf(fixIn(table)) < ask.indexOf('Version B:') ? 'A' : 'B',
    ...{ intent: '', summary: '', note: '', reason: '', real: true, confidence: 'high' },
  }
}

/** Every call that the engine makes in a review of 200 lines, in order. No model is asked. */
export async function recordWorkload(effort: Effort, passes: number): Promise<RecordedCall[]> {
  const prompts: Call['prompt'][] = []
  const recorder: Model = {
    info: { name: 'Recorder', fingerprint: '', backend: 'cpu', contextSize: 32_768, parallel: 4, caveats: [] },
    profile: defaultProfile(false),
    countTokens: (text) => Math.ceil(text.length / 3),
    async generate(call) {
      prompts.push(call.prompt)
      return answering(answerTo(call))
    },
    dispose: async () => {},
  }
  const { state, events } = await runReview(
    { model: recorder, signal: new AbortController().signal },
    { input: { kind: 'paste', name: 'shop.py', text: shopModule() }, effort, passes, trustModel: true },
  )
  if (state.edits.length !== FAULTY.length) throw new Error(`The workload made ${state.edits.length} edits.`)
  const queued = events.filter((event) => event.type === 'call-queued')
  return queued.flatMap(({ pass, purpose }, index) => {
    const prompt = prompts[index]
    return prompt
      ? { pass, purpose, prompt, about: ['merge', 'recheck'].includes(purpose) ? undefined : subjectOf(prompt) }
      : []
  })
}

/** Makes each call of one pass as soon as the engine could: a finding's edit follows its own skeptics. */
export async function replay<Result>(
  calls: readonly RecordedCall[],
  ask: (prompt: Call['prompt']) => Promise<Result>,
): Promise<Result[]> {
  const atOnce = (group: readonly RecordedCall[]) => Promise.all(group.map(({ prompt }) => ask(prompt)))
  const followUp = async (table: string) => {
    const own = calls.filter(({ about }) => about === table)
    const results = await atOnce(own.filter(({ purpose }) => purpose === 'verify'))
    for (const { purpose, prompt } of own) if (purpose !== 'verify') results.push(await ask(prompt))
    return results
  }
  const readings = await atOnce(calls.filter(({ purpose }) => purpose === 'review'))
  const merged = await atOnce(calls.filter(({ purpose }) => purpose === 'merge'))
  return [...readings, ...merged, ...(await Promise.all(FAULTY.map(followUp))).flat()]
}
