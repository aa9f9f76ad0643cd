import { z } from 'zod'
import type { Failure } from './errors'
import type { ReviewEvent } from './events'
import { ReviewInput, ReviewRequest } from './request'
import type { ReviewState } from './state'

const [Paste] = ReviewInput.options

/** A request with no way to name a file: the host reads only what the user picks or drops, and supplies the model. */
export const PageRequest = z.strictObject({ ...ReviewRequest.omit({ model: true }).shape, input: Paste })

export interface OpenedFile {
  readonly name: string
  readonly text: string
}

export interface ModelChoice {
  readonly name: string
  readonly isStarter: boolean
}

const OneReview = z.object({ review: z.string() })

/** `value` exists only as a type. It is boxed so that `void` and `null` survive being read back. */
const call = <Value>() => ({
  takes: <Argument extends z.ZodType>(argument: Argument): { argument: Argument; value?: [Value] } => ({ argument }),
})

/** Everything that the page can ask of its host: what each call gives, and what it takes. */
export const CALLS = {
  reviews: call<ReviewState[]>().takes(z.void()),
  startReview: call<{ review: string }>().takes(PageRequest),
  stopReview: call<void>().takes(OneReview),
  exportReview: call<string>().takes(OneReview.extend({ format: z.enum(['handoff', 'patch']) })),
  /** Null when the user cancels. */
  pickFile: call<OpenedFile | null>().takes(z.void()),
  model: call<ModelChoice>().takes(z.void()),
  chooseModel: call<ModelChoice>().takes(z.enum(['starter', 'file'])),
}

export type CallName = keyof typeof CALLS
export type CallValue<Name extends CallName> = NonNullable<(typeof CALLS)[Name]['value']>[0]
type ArgumentSchema<Name extends CallName> = (typeof CALLS)[Name]['argument']
export type CallArgument<Name extends CallName> = z.input<ArgumentSchema<Name>>

/** A thrown error would lose its code on the way to the page. */
export type Result<Value> =
  { readonly ok: true; readonly value: Value } | { readonly ok: false; readonly failure: Failure }

export type Handlers = {
  [Name in CallName]: (argument: z.output<ArgumentSchema<Name>>) => CallValue<Name> | Promise<CallValue<Name>>
}

/** What the menu bar can ask of the page. */
export type Command = 'new-review' | 'open-file' | 'open-model' | 'start-review' | 'stop-review'

/** Everything that the host sends unasked. */
export interface Pushes {
  events: readonly ReviewEvent[]
  command: Command
}

/** The host as the page sees it. `File` is the DOM's, which this folder cannot name. */
export type Api<File> = {
  readonly [Name in CallName]: (argument: CallArgument<Name>) => Promise<Result<CallValue<Name>>>
} & {
  readonly readDroppedFile: (file: File) => Promise<Result<OpenedFile>>
  readonly onEvents: (listener: (events: Pushes['events']) => void) => () => void
  readonly onCommand: (listener: (command: Pushes['command']) => void) => () => void
}
