import { z } from 'zod'
import type { Failure } from './errors'
import type { ReviewEvent } from './events'
import type { LibraryState } from './library'
import type { Fitness, ModelProgress } from './model'
import { ReviewInput, ReviewRequest } from './request'
import { EndpointSettings } from './settings'
import type { ReviewState } from './state'

const [Paste] = ReviewInput.options

/** A request with no way to name a file: the host reads only what the user picks or drops, and supplies the model. */
export const PageRequest = z.strictObject({
  ...ReviewRequest.omit({ model: true, test: true, root: true }).shape,
  input: Paste,
})

export interface OpenedFile {
  readonly name: string
  readonly text: string
}

export type Dropped = { readonly kind: 'code'; readonly file: OpenedFile } | { readonly kind: 'model' }

/** Both by the library's ids, and `endpoint`. */
export interface ModelChecks {
  readonly results: Readonly<Record<string, Fitness>>
  readonly running: Readonly<Record<string, ModelProgress>>
}

const OneReview = z.object({ review: z.string() })
/** An id that the library lists. */
const OneModel = z.object({ id: z.string() })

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

  library: call<LibraryState>().takes(z.void()),
  /** Takes an `hf:` reference too. True when the model is whole, false when the download is paused. */
  pullModel: call<boolean>().takes(OneModel),
  pauseModel: call<void>().takes(OneModel),
  removeModel: call<'deleted' | 'forgotten'>().takes(OneModel),
  /** Takes `endpoint` too. */
  chooseModel: call<void>().takes(OneModel),
  openModel: call<void>().takes(z.enum(['file', 'folder'])),
  openLicence: call<void>().takes(OneModel),
  loadModel: call<void>().takes(z.void()),
  cancelLoad: call<void>().takes(z.void()),
  unloadModel: call<void>().takes(z.void()),

  modelChecks: call<ModelChecks>().takes(z.void()),
  /** Runs the model check afresh; null when stopped. Takes `endpoint` too. */
  checkModel: call<Fitness | null>().takes(OneModel),
  stopCheck: call<void>().takes(OneModel),

  setModelsFolder: call<void>().takes(z.enum(['pick', 'default'])),
  setIdleMinutes: call<void>().takes(z.number().positive()),
  /** With no `key` the saved one stays; an empty one removes it. No call gives the key back. */
  setEndpoint: call<void>().takes(z.object({ settings: EndpointSettings.nullable(), key: z.string().optional() })),

  /** The report; null when cancelled. */
  diagnose: call<string | null>().takes(z.void()),
  /** The name of the file saved; null when cancelled. */
  saveTrace: call<string | null>().takes(z.void()),
  stopDiagnostics: call<void>().takes(z.void()),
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

/** The screens besides the editor and the reviews. */
export type Panel = 'models' | 'settings' | 'diagnostics'

/** What the menu bar can ask of the page. */
export type Command = 'new-review' | 'open-file' | 'open-model' | `show-${Panel}` | 'start-review' | 'stop-review'

/** Everything that the host sends unasked. */
export interface Pushes {
  events: readonly ReviewEvent[]
  command: Command
  library: LibraryState
  checks: ModelChecks
  diagnostics: ModelProgress
}

/** The host as the page sees it. `File` is the DOM's, which this folder cannot name. */
export type Api<File> = {
  readonly [Name in CallName]: (argument: CallArgument<Name>) => Promise<Result<CallValue<Name>>>
} & {
  readonly openDropped: (file: File) => Promise<Result<Dropped>>
  readonly onEvents: (listener: (events: Pushes['events']) => void) => () => void
  readonly onCommand: (listener: (command: Pushes['command']) => void) => () => void
  readonly onLibrary: (listener: (library: Pushes['library']) => void) => () => void
  readonly onChecks: (listener: (checks: Pushes['checks']) => void) => () => void
  readonly onDiagnostics: (listener: (progress: Pushes['diagnostics']) => void) => () => void
}
