import { createHash } from 'node:crypto'
import { omit } from 'es-toolkit'
import pLimit from 'p-limit'
import { z } from 'zod'
import type { AnswerSchema, Call, CallProgress, Completion, Model } from '../../models/model'
import { CrosscheckError, describeIssues, messageOf } from '../../shared/errors'
import { NO_USAGE, type Purpose } from '../../shared/model'
import type { ReviewRequest } from '../../shared/request'
import { giveWay } from '../give-way'
import type { CallStore } from '../history/calls'
import type { Journal } from '../journal'
import type { Question } from '../prompts/question'
import type { Pause } from './pause'
import { OUT_OF_TIME, type TimeLimit } from './time-limit'
import { Turns } from './turns'
import type { View } from './view'

export type Reply<Answer> =
  | { readonly ok: true; readonly answer: Answer }
  | { readonly ok: false; readonly failure: string /** Whatever was written. */; readonly text: string }

type Setting = Pick<View, 'pass' | 'context' | 'isUrgent'>

interface AskerOptions {
  readonly store?: CallStore
  readonly pause?: Pause
  readonly limit?: TimeLimit
}

/** Waiting calls go in this order, and the urgent ones of each step before its others. */
const STEPS: Readonly<Record<Purpose, number>> = { review: 0, verify: 1, revise: 2, judge: 2, rate: 3 }

/** Puts questions to the model: one key, one seed and one set of events for each call. */
export class Asker {
  readonly #replies = new Map<string, Promise<Reply<unknown>>>()
  readonly #inTurn = pLimit(1)
  readonly #turns: Turns

  constructor(
    readonly model: Model,
    private readonly request: Pick<ReviewRequest, 'effort' | 'seed'>,
    private readonly journal: Journal,
    private readonly signal: AbortSignal,
    private readonly options: AskerOptions = {},
  ) {
    // A local model gets its next calls ahead, to have them ready. But a call that is handed over cannot be overtaken,
    // which matters under a time limit, and an endpoint would send it in spite of a pause.
    const { backend, parallel } = model.info
    this.#turns = new Turns(backend === 'endpoint' || options.limit ? parallel : 2 * parallel, options.pause)
  }

  /** A failed call is tried once more, with another seed. Rejects only when the review is stopped. */
  async ask<Answer>(setting: Setting, question: Question<Answer>): Promise<Reply<Answer>> {
    const reply = await this.attempt(setting, question, 1)
    return reply.ok ? reply : this.attempt(setting, question, 2)
  }

  async attempt<Answer>(setting: Setting, question: Question<Answer>, attempt: number): Promise<Reply<Answer>> {
    // Wrapped, so that the turn ends when the call has begun and not when it is answered.
    const { reply } = await this.#inTurn(async () => {
      await giveWay()
      return { reply: this.#begin(setting, question, attempt) }
    })
    return reply
  }

  #begin<Answer>(
    { pass, context, isUrgent }: Setting,
    question: Question<Answer>,
    attempt: number,
  ): Promise<Reply<Answer>> {
    const { info, profile } = this.model
    const call = {
      prompt: { ...context, ask: question.text },
      schema: jsonSchemaOf(question.answer),
      thoughtBudget: profile.thoughtBudget[this.request.effort][question.purpose],
      maxAnswerTokens: profile.maxAnswerTokens,
      sampling: profile.sampling[question.purpose],
    }
    const keyOf = (attempt: number) =>
      createHash('sha256')
        .update(JSON.stringify([info.fingerprint, call, question.label, attempt, this.request.seed]))
        .digest()
        .toString('hex', 0, 16)
    const key = keyOf(attempt)

    // The key covers the answer's schema, so a reply under it has this question's type.
    const known = this.#replies.get(key) as Promise<Reply<Answer>> | undefined
    if (known) return known
    this.journal.emit({ type: 'call-queued', call: key, pass, purpose: question.purpose, label: question.label })
    const firstKey = attempt === 1 ? key : keyOf(1)
    const rank = 2 * STEPS[question.purpose] + (isUrgent ? 0 : 1)
    const reply = this.#answer(key, firstKey, { ...call, seed: seedOf(key) }, question, rank)
    this.#replies.set(key, reply)
    return reply
  }

  async #answer<Answer>(
    key: string,
    firstKey: string,
    call: Call,
    question: Question<Answer>,
    rank: number,
  ): Promise<Reply<Answer>> {
    const { journal, signal } = this
    const { store, limit } = this.options
    let streamed = ''
    const onProgress = (progress: CallProgress) => {
      streamed += progress.answer
      journal.emit({ type: 'call-progress', call: key, ...progress })
    }
    try {
      signal.throwIfAborted()
      const stored = store?.find(key)
      const completion = stored
        ? replay(stored, onProgress)
        : await this.#turns.run(rank, () => this.#generate(call, question.purpose, onProgress))
      const reply = parseReply(completion, question)
      // A good second answer is kept as the first, so that the attempt which failed is not made again.
      store?.keep(reply.ok ? firstKey : key, completion, reply.ok)
      const { usage, thoughtCut } = completion
      journal.emit({ type: 'call-ended', call: key, usage, thoughtCut, failure: reply.ok ? null : reply.failure })
      return reply
    } catch (error) {
      if (limit && error === OUT_OF_TIME && !signal.aborted) limit.hasCutReading = true
      const failure = signal.aborted && signal.reason !== OUT_OF_TIME ? 'It was stopped.' : messageOf(error)
      const unanswered = !(error instanceof CrosscheckError && error.code === 'too-long')
      journal.emit({ type: 'call-ended', call: key, usage: NO_USAGE, thoughtCut: false, failure, unanswered })
      signal.throwIfAborted()
      return { ok: false, failure, text: streamed }
    }
  }

  #generate(call: Call, purpose: Purpose, onProgress: (progress: CallProgress) => void): Promise<Completion> {
    const { pause, limit } = this.options
    const generate = (signal: AbortSignal) => {
      signal.throwIfAborted()
      return this.model.generate(call, { signal, onProgress, paused: pause?.waiting })
    }
    return limit && purpose === 'review' ? limit.read(() => generate(limit.readingSignal)) : generate(this.signal)
  }
}

const schemas = new WeakMap<z.ZodType, AnswerSchema>()

export function jsonSchemaOf(answer: z.ZodType): AnswerSchema {
  const schema = schemas.get(answer) ?? (omit(z.toJSONSchema(answer), ['$schema']) as AnswerSchema)
  schemas.set(answer, schema)
  return schema
}

export const seedOf = (key: string): number => Number.parseInt(key.slice(0, 8), 16)

/** Nothing is evaluated or generated, so a stored answer adds nothing to the speed. */
function replay(stored: Completion, onProgress: (progress: CallProgress) => void): Completion {
  onProgress({ promptRead: 1, thought: stored.thought, answer: stored.answer, tokens: 0 })
  const { promptTokens } = stored.usage
  return { ...stored, usage: { promptTokens, cachedTokens: promptTokens, outputTokens: 0 } }
}

function parseReply<Answer>({ answer: text, ending }: Completion, question: Question<Answer>): Reply<Answer> {
  const fail = (failure: string) => ({ ok: false, failure, text }) as const
  if (ending === 'looped') return fail('The model began to repeat itself.')
  if (ending === 'out-of-tokens') return fail('The model ran out of tokens before it finished.')
  try {
    const parsed = question.answer.safeParse(JSON.parse(text))
    if (parsed.success) return { ok: true, answer: parsed.data }
    return fail(`The model's answer was not in the form asked for (${describeIssues(parsed.error)}).`)
  } catch {
    return fail("The model's answer was not JSON.")
  }
}

/** Like `Promise.all`, but a stop waits for all the work, so that none of it emits after the review has ended. */
export async function together<Result>(work: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work)
  return Promise.all(work)
}
