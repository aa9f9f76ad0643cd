import type { ModelLibrary } from '../../../models/library/library'
import type { Handlers } from '../../../shared/api'
import type { ReviewService } from '../service'
import type { Watcher } from '../watching/watcher'
import type { Desktop } from './desktop'
import { diagnosticsHandlers } from './diagnostics'
import { draftHandlers } from './drafts'
import { endpointHandlers } from './endpoint'
import { historyHandlers } from './history'
import { inputHandlers } from './input-handlers'
import type { Inputs } from './inputs'
import { modelHandlers } from './models'
import { settingsHandlers } from './settings'
import { triageHandlers } from './triage'
import { watchingHandlers } from './watching'

/** The page's API, with no transport in it. */
export const createHandlers = (
  service: ReviewService,
  library: ModelLibrary,
  desktop: Desktop,
  inputs: Inputs,
  watcher: Watcher,
): Handlers => ({
  ...inputHandlers(service, desktop, inputs),
  ...draftHandlers(inputs),
  ...historyHandlers(service),
  ...watchingHandlers(watcher, desktop, inputs),
  ...triageHandlers(service, desktop),
  contextMenu: (items) => desktop.showMenu(items),
  enableCommands: (commands) => desktop.enableCommands?.(commands),
  isOnBattery: () => desktop.isOnBattery?.() ?? false,
  ...modelHandlers(library, desktop),
  ...settingsHandlers(library, desktop),
  ...endpointHandlers(library),
  ...diagnosticsHandlers(library, desktop),
})
