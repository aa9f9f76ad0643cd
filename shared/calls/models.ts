import { z } from 'zod'
import type { LibraryState } from '../library'
import type { Fitness, ModelProgress } from '../model'
import { EndpointSettings } from '../settings'
import { call } from './call'

/** Both by the library's ids, and `endpoint`. */
export interface ModelChecks {
  readonly results: Readonly<Record<string, Fitness>>
  readonly running: Readonly<Record<string, ModelProgress>>
}

export interface Diagnosis {
  /** To paste into a bug report. The problem is a line of it, and no user name is. */
  readonly report: string
  /** Why the model could not be measured. */
  readonly problem: string | null
}

/** An id that the library lists. */
const OneModel = z.object({ id: z.string() })

export const MODEL_CALLS = {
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
  memoryInUse: call<{ residentBytes: number; machineBytes: number }>().takes(z.void()),

  modelChecks: call<ModelChecks>().takes(z.void()),
  /** Runs the model check afresh; null when stopped. Takes `endpoint` too. */
  checkModel: call<Fitness | null>().takes(OneModel),
  stopCheck: call<void>().takes(OneModel),

  setModelsFolder: call<void>().takes(z.enum(['pick', 'default'])),
  setIdleMinutes: call<void>().takes(z.number().positive()),
  /** With no `key` the saved one stays; an empty one removes it. No call gives the key back. */
  setEndpoint: call<void>().takes(z.object({ settings: EndpointSettings.nullable(), key: z.string().optional() })),

  /** Null when cancelled. */
  diagnose: call<Diagnosis | null>().takes(z.void()),
  /** The name of the file saved; null when cancelled. */
  saveTrace: call<string | null>().takes(z.void()),
  stopDiagnostics: call<void>().takes(z.void()),
}

export interface ModelPushes {
  library: LibraryState
  checks: ModelChecks
  diagnostics: ModelProgress
}
