import { serveTasks } from '../../platform/child/serve-tasks'
import { describeFiles } from './describe'
import { readDocument } from './documents/document'
import { guessLanguage } from './guess-language'
import { maskSecrets } from './secrets/mask'

const TASKS = { describeFiles, guessLanguage, maskSecrets, readDocument }
export type IntakeTasks = typeof TASKS

serveTasks(TASKS)
