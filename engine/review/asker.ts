import { createHash } from 'node:crypto'
import { z } from 'zod'
import type { AnswerSchema, Call, Completion, Model } from '../../models/model'
import { describeIssues, messageOf } from '../../shared/errors'
import { NO_USAGE } from '../../shared/model'
import type { ReviewRequest } from '../../shared/request'
import type { Journal } from '../journal'
import type { Question } from '../prompts/question'
import type { View } from './view'

export type Reply<Answer> =
  | { readonly ok: true; readonly answer: Answer }
  | { readonly ok: false; readonly failure: string /** Whatever was written. */; readonly text: string }

type Setting = Pick<View, 'pass' | 'context'>

/** Puts questions to the model: one key, one seed and one set of events for each call. */
export class Asker {
  readonly #replies = new Map<string, Promise<Reply<unknown>>>()

  constructor(
    readonly model: Model,
    private readonly request: Pick<ReviewRequest, 'effort' | 'seed'>,
    private readonly journal: Journal,
    private readonly signal: AbortSignal,
  ) {}

  /** A failed call is tried once more, with another seed. Rejects only when the review is stopped. */
  async ask<Answer>(setting: Setting, question: Question<Answer>): Promise<Reply<Answer>> {
    const reply = await this.attempt(setting, question, 1)
    return reply.ok ? reply : this.attempt(setting, question, 2)
  }

  attempt<Answer>({ pass, context }: Setting, question: Question<Answer>, attempt: number): Promise<Reply<Answer>> {
    const { info, profile } = this.model
    const { $schema: _, ...schema } = z.toJSONSchema(question.answer)
    const call = {
      prompt: { ...context, ask: question.text },
      schema: schema as AnswerSchema,
      thoughtBudget: profile.thoughtBudget[this.request.effort][question.purpose],
      maxAnswerTokens: profile.maxAnswerTokens,
      sampling: profile.sampling[question.purpose],
    }
    const digest = createHash('sha256')
      .update(JSON.stringify([info.fingerprint, call, question.label, attempt, this.request.seed]))
      .digest()
    const key = digest.toString('hex', 0, 16)

    // The key covers the answer's schema, so a reply under it has this question's type.
    const known = this.#replies.get(key) as Promise<Reply<Answer>> | undefined
    if (known) return known
    this.journal.emit({ type: 'call-queued', call: key, pass, purpose: question.purpose, label: question.label })
    const reply = this.#generate(key, { ...call, seed: digest.readUInt32BE() }, question)
    this.#replies.set(key, reply)
    return reply
  }

  async #generate<Answer>(key: string, call: Call, question: Question<Answer>): Promise<Reply<Answer>> {
    const { journal, signal } = this
    let streamed = ''
    try {
      signal.throwIfAborted()
      const completion = await this.model.generate(call, {
        signal,
        onProgress: (progress) => {
          streamed += progress.answer
          journal.emit({ type: 'call-progress', call: key, ...progress })
        },
      })
      const reply = parseReply(completion, question)
      const { usage, thoughtCut } = completion
      journal.emit({ type: 'call-ended', call: key, usage, thoughtCut, failure: reply.ok ? null : reply.failure })
      return reply
    } catch (error) {
      const failure = signal.aborted ? 'It was stopped.' : messageOf(error)
      journal.emit({ type: 'call-ended', call: key, usage: NO_USAGE, thoughtCut: false, failure })
      signal.throwIfAborted()
      return { ok: false, failure, text: streamed }
    }
  }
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
