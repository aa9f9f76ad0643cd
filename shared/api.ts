import type { z } from 'zod'
import { DESKTOP_CALLS, type DesktopPushes } from './calls/desktop'
import { HISTORY_CALLS, type HistoryPushes } from './calls/history'
import { INPUT_CALLS, type InputPushes, type Opened } from './calls/inputs'
import { MODEL_CALLS, type ModelPushes } from './calls/models'
import { TRIAGE_CALLS } from './calls/triage'
import type { Failure } from './errors'

/** Everything that the page can ask of its host: what each call gives, and what it takes. */
export const CALLS = { ...INPUT_CALLS, ...HISTORY_CALLS, ...TRIAGE_CALLS, ...MODEL_CALLS, ...DESKTOP_CALLS }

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

/** Everything that the host sends unasked. */
export type Pushes = InputPushes & HistoryPushes & ModelPushes & DesktopPushes

/** The host as the page sees it. `File` is the DOM's, which this folder cannot name. */
export type Api<File> = {
  readonly [Name in CallName]: (argument: CallArgument<Name>) => Promise<Result<CallValue<Name>>>
} & {
  readonly openDropped: (files: File[]) => Promise<Result<Opened>>
  readonly on: <Name extends keyof Pushes>(name: Name, listener: (payload: Pushes[Name]) => void) => () => void
}
