import { serveTasks } from '../../platform/child/serve-tasks'
import { withoutSecrets } from '../workspace/secrets'
import { describeFiles } from './describe'
import { readDocument } from './documents/document'
import { guessLanguage } from './guess-language'
import { maskSecrets } from './secrets/mask'

const TASKS = { describeFiles, guessLanguage, maskSecrets, readDocument, withoutSecrets }
export type IntakeTasks = typeof TASKS

serveTasks(TASKS)
