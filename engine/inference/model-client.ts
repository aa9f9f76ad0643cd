import { createHash } from 'node:crypto'
import { once as eventOf } from 'node:events'
import { clamp, memoize, once, sumBy } from 'es-toolkit'
import pLimit from 'p-limit'
import PQueue from 'p-queue'
import type { Call, CallProgress, Completion, Model, Turn } from '../../models/model'
import { giveWay } from '../../platform/give-way'
import type { Journal } from '../../shared/journal'
import { NO_USAGE, type Purpose } from '../../shared/model'
import type { ReviewRequest } from '../../shared/request'
import { failureOf, OUT_OF_TIME, type Outcome, outcomeOf, type Transcript } from './outcome'
import type { Pause } from './pause'
import { type Context, jsonSchemaOf, type Question } from './question'

/** One review's finished calls. No method throws: at worst, a call is made again. */
export interface CallStore {
  find(key: string): Completion | undefined
  /** How often earlier reviews got an answer that did not parse. */
  failures(key: string): number
  /** An answer that did not parse is given back to its own review only. */
  keep(key: string, completion: Completion, parsed: boolean): void
}

/** The code that a question is about. */
export interface Setting {
  readonly pass: number
  /** The same object each time. */
  context(): Promise<Context>
}

/** The next question of a conversation, which has room for `spareTokens()`; null if it is over. */
export type FollowUp<Answer> = (
  answers: readonly Answer[],
  spareTokens: () => number,
) => Promise<Question<Answer> | null>

interface Options {
  readonly store?: CallStore
  readonly pause?: Pause
  /** Under a time limit, makes a reviewer's call, or fails it with `OUT_OF_TIME`. */
  readonly limit?: { read(call: (signal: AbortSignal) => Promise<Completion>): Promise<Completion> }
}

interface Conversation {
  readonly pass: number
  readonly context: Context
  readonly turns: Turn[]
  /** Absent if it can have only one turn, so that the model keeps nothing for it. */
  readonly ended: AbortSignal | undefined
  /** Waits for a place with the model. The conversation keeps it until it ends, so no later turn waits again. */
  readonly takePlace: () => Promise<void>
}

/** Waiting calls go in this order, and the urgent ones of each step before its others. */
const STEPS: Readonly<Record<Purpose, number>> = {
  review: 0,
  merge: 1,
  verify: 1,
  prove: 1,
  ask: 1,
  recheck: 1,
  revise: 2,
  judge: 2,
  rate: 3,
}
/** For the chat template, and for the schema that an endpoint is shown. */
const TURN_TOKENS = 400
/** A thought that must stop sooner than this is worse than none. */
const SHORTEST_THOUGHT = 96
const SHARE_OF_A_FIRST_THOUGHT = 2 / 3

const digestOf = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest().toString('hex', 0, 16)
const oncePerContext = <Value>(compute: (context: Context) => Value) =>
  memoize(compute, { cache: new WeakMap() as Map<Context, Value> })
const digestOfContext = oncePerContext(digestOf)

export const seedOf = (key: string): number => Number.parseInt(key.slice(0, 8), 16)

/** Puts questions to the model: one key, one seed and one set of events for each call. */
export class ModelClient {
  readonly #conversations = new Map<string, Promise<Transcript<unknown>>>()
  readonly #places: PQueue
  readonly #inTurn = pLimit(1)
  /** In no key, so that yesterday's answers still count. Swedish dates are ISO dates in local time. */
  readonly #today =
    `Today is ${new Date().toLocaleDateString('sv')}, so versions and dates that you do not know may well exist.`
  readonly #tokensIn = oncePerContext(({ system, shared }) => this.model.countTokens(system + shared))

  constructor(
    readonly model: Model,
    private readonly request: Required<Pick<ReviewRequest, 'effort' | 'seed'>>,
    private readonly journal: Journal,
    private readonly signal: AbortSignal,
    private readonly options: Options = {},
  ) {
    // A local model gets its next calls ahead, to have them ready. But a call that is handed over cannot be overtaken,
    // which matters under a time limit, and an endpoint would send it in spite of a pause.
    const { backend, parallel } = model.info
    this.#places = new PQueue({ concurrency: backend === 'endpoint' || options.limit ? parallel : 2 * parallel })
  }

  /** Holds the conversation that `question` opens. Rejects only when the review is stopped. */
  async ask<Answer>(
    setting: Setting,
    question: Question<Answer>,
    followUp?: FollowUp<Answer>,
  ): Promise<Transcript<Answer>> {
    // One each turn of the event loop: stored answers take no time, and a review made of them could not be stopped.
    const context = await this.#inTurn(() => giveWay().then(() => setting.context()))
    this.signal.throwIfAborted()
    // Repeated code leads to the same question many times. The key covers its schema, and so the answer's type.
    const opening = `${setting.pass} ${this.#keyOf(this.#callOf(context, [], question), context, question, 1)}`
    const transcript = this.#conversations.get(opening) ?? this.#converse(setting.pass, context, question, followUp)
    this.#conversations.set(opening, transcript)
    return transcript as Promise<Transcript<Answer>>
  }

  async #converse<Answer>(
    pass: number,
    context: Context,
    first: Question<Answer>,
    followUp?: FollowUp<Answer>,
  ): Promise<Transcript<Answer>> {
    const end = new AbortController()
    const priority = Number(first.isUrgent ?? false) - 2 * STEPS[first.purpose]
    const hold = (begin: () => void) => {
      begin()
      return eventOf(end.signal, 'abort')
    }
    const takePlace = once(() => new Promise<void>((begin) => void this.#places.add(() => hold(begin), { priority })))
    const conversation: Conversation = { pass, context, turns: [], ended: followUp && end.signal, takePlace }
    try {
      const answers: Answer[] = []
      for (let question = first; ; ) {
        let outcome = await this.#attempt(conversation, question, 1)
        const isFinal =
          outcome.ok || outcome.failure.kind === 'out-of-time' || question.isWorthRetrying?.(outcome.failure) === false
        if (!isFinal) outcome = await this.#attempt(conversation, question, 2)
        if (outcome.ok) answers.push(outcome.answer)
        const next = outcome.ok && (await followUp?.(answers, () => this.#spareTokens(context, conversation.turns)))
        if (!next) return { ...outcome, answers }
        question = next
      }
    } finally {
      end.abort()
    }
  }

  /** What the context has left for another question and the thought about it. */
  #spareTokens(context: Context, turns: readonly Turn[]): number {
    const { model } = this
    const lengthOf = ({ ask, answer, tokens }: Turn) =>
      model.countTokens(ask) + (tokens?.length ?? model.countTokens(answer))
    const used = this.#tokensIn(context) + sumBy(turns, lengthOf) + (turns.length + 1) * TURN_TOKENS
    return model.info.contextSize - model.profile.maxAnswerTokens - used
  }

  #callOf(context: Context, earlier: Turn[], question: Question<unknown>): Omit<Call, 'seed'> {
    const { purpose, text, answer, thought, mayLeadOn } = question
    const { thoughtBudget, maxAnswerTokens, sampling, samplingWithoutThought } = this.model.profile
    const most = thoughtBudget[this.request.effort][purpose]
    const allowed = thought ? Math.floor(thought.left * (mayLeadOn ? SHARE_OF_A_FIRST_THOUGHT : 1)) : most
    // The pieces leave room for a first thought. A later one gets what is left.
    const room = earlier.length > 0 ? this.#spareTokens(context, earlier) - this.model.countTokens(text) : most
    const budget = thought && allowed < SHORTEST_THOUGHT ? 0 : clamp(Math.min(room, allowed), 0, most)
    return {
      purpose,
      prompt: { ...context, system: `${context.system}\n\n${this.#today}`, earlier: [...earlier], ask: text },
      schema: jsonSchemaOf(answer),
      thoughtBudget: budget,
      maxAnswerTokens,
      sampling: (budget === 0 && samplingWithoutThought) || sampling[purpose],
    }
  }

  /** The effort stands for the thought budget, which a change to any other file would alter by a few tokens. */
  #keyOf(
    { prompt, purpose, schema }: Omit<Call, 'seed'>,
    context: Context,
    { label }: Question<unknown>,
    attempt: number,
  ) {
    const { info, profile } = this.model
    const conversation = [digestOfContext(context), prompt.earlier, prompt.ask]
    const settings = [purpose, schema, profile.sampling[purpose], this.request.effort, this.request.seed]
    return digestOf([info.fingerprint, conversation, settings, label, attempt])
  }

  /** One call. If it is answered, that is the conversation's next turn. */
  async #attempt<Answer>(
    conversation: Conversation,
    question: Question<Answer>,
    attempt: number,
  ): Promise<Outcome<Answer>> {
    const { journal, signal } = this
    const { store } = this.options
    const { pass, context, turns } = conversation
    const call = this.#callOf(context, turns, question)
    const key = this.#keyOf(call, context, question, attempt)
    journal.emit({ type: 'call-queued', call: key, pass, purpose: call.purpose, label: question.label })
    let written = ''
    const onProgress = (progress: CallProgress) => {
      written += progress.answer
      journal.emit({ type: 'call-progress', call: key, ...progress })
    }
    try {
      signal.throwIfAborted()
      const stored = store?.find(key)
      // With its old seed, a call that has failed would fail in the same words.
      const seed = () => (seedOf(key) + (store?.failures(key) ?? 0)) % 2 ** 32
      const completion = stored
        ? replay(stored, onProgress)
        : await this.#generate(conversation, { ...call, seed: seed() }, onProgress)
      const thought = this.model.countTokens(completion.thought)
      question.thought?.spend(thought)
      const outcome = outcomeOf(completion, question.answer)
      // A good second answer is kept as the first, so that the attempt which failed is not made again.
      store?.keep(outcome.ok ? this.#keyOf(call, context, question, 1) : key, completion, outcome.ok)
      const { answer, tokens, usage, thoughtCut } = completion
      if (outcome.ok) turns.push({ ask: question.text, schema: call.schema, answer, tokens })
      const failure = outcome.ok ? null : outcome.failure.message
      // A stored answer has no output, and an endpoint's thought is only estimated.
      const thoughtTokens = Math.min(thought, usage.outputTokens)
      journal.emit({ type: 'call-ended', call: key, usage, thoughtTokens, thoughtCut, failure })
      return outcome
    } catch (error) {
      const failure = failureOf(error, written)
      const message = signal.aborted && signal.reason !== OUT_OF_TIME ? 'It was stopped.' : failure.message
      const unanswered = failure.kind !== 'too-long'
      journal.emit({ type: 'call-ended', call: key, usage: NO_USAGE, thoughtCut: false, failure: message, unanswered })
      signal.throwIfAborted()
      return { ok: false, failure }
    }
  }

  async #generate({ takePlace, ended }: Conversation, call: Call, onProgress: (progress: CallProgress) => void) {
    const { pause, limit } = this.options
    await takePlace()
    await pause?.waiting()
    const generate = (signal: AbortSignal) => {
      signal.throwIfAborted()
      return this.model.generate(call, { signal, onProgress, paused: pause?.waiting, conversation: ended })
    }
    return limit && call.purpose === 'review' ? limit.read(generate) : generate(this.signal)
  }
}

/** Nothing is evaluated or generated, so a stored answer adds nothing to the speed. */
function replay(stored: Completion, onProgress: (progress: CallProgress) => void): Completion {
  onProgress({ promptRead: 1, thought: stored.thought, answer: stored.answer, tokens: 0 })
  const { promptTokens } = stored.usage
  return { ...stored, usage: { promptTokens, cachedTokens: promptTokens, outputTokens: 0 } }
}
