import type { z } from 'zod'
import type { Failure } from '../errors'
import { DESKTOP_METHODS, type DesktopPushes } from './desktop'
import { DRAFT_METHODS } from './drafts'
import { ENDPOINT_METHODS } from './endpoint'
import { HISTORY_METHODS, type HistoryPushes } from './history'
import { INPUT_METHODS, type InputPushes, type Opened } from './inputs'
import { MODEL_METHODS, type ModelPushes } from './models'
import { TRIAGE_METHODS } from './triage'
import { WATCHING_METHODS, type WatchingPushes } from './watching'

/** Everything that the page can ask of its host: what each method gives, and what it takes. */
export const METHODS = {
  ...INPUT_METHODS,
  ...DRAFT_METHODS,
  ...HISTORY_METHODS,
  ...TRIAGE_METHODS,
  ...MODEL_METHODS,
  ...ENDPOINT_METHODS,
  ...DESKTOP_METHODS,
  ...WATCHING_METHODS,
}

export type MethodName = keyof typeof METHODS
export type MethodValue<Name extends MethodName> = NonNullable<(typeof METHODS)[Name]['value']>[0]
type ArgumentSchema<Name extends MethodName> = (typeof METHODS)[Name]['argument']
export type MethodArgument<Name extends MethodName> = z.input<ArgumentSchema<Name>>

/** A thrown error would lose its code on the way to the page. */
export type Result<Value> =
  { readonly ok: true; readonly value: Value } | { readonly ok: false; readonly failure: Failure }

export type Handlers = {
  [Name in MethodName]: (argument: z.output<ArgumentSchema<Name>>) => MethodValue<Name> | Promise<MethodValue<Name>>
}

/** Everything that the host sends unasked. */
export type Pushes = InputPushes & HistoryPushes & ModelPushes & DesktopPushes & WatchingPushes

/** The host as the page sees it. `File` is the DOM's, which this folder cannot name. */
export type Api<File> = {
  readonly [Name in MethodName]: (argument: MethodArgument<Name>) => Promise<Result<MethodValue<Name>>>
} & {
  readonly openDropped: (files: File[]) => Promise<Result<Opened>>
  readonly on: <Name extends keyof Pushes>(name: Name, listener: (payload: Pushes[Name]) => void) => () => void
}
