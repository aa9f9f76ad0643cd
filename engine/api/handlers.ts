import type { ModelLibrary } from '../../models/library/library'
import type { Handlers } from '../../shared/api'
import type { ReviewService } from '../service'
import type { Desktop } from './desktop'
import { diagnosticsHandlers } from './diagnostics'
import { fileHandlers } from './files'
import { modelHandlers } from './models'
import { reviewHandlers } from './reviews'
import { settingsHandlers } from './settings'

/** The page's API, with no transport in it. */
export const createHandlers = (service: ReviewService, library: ModelLibrary, desktop: Desktop): Handlers => ({
  ...reviewHandlers(service),
  ...fileHandlers(desktop),
  ...modelHandlers(library, desktop),
  ...settingsHandlers(library, desktop),
  ...diagnosticsHandlers(library, desktop),
})
