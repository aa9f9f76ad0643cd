import { serveTasks } from '../../platform/child/serve-tasks'
import { outlineOf } from './outline'
import { declaredOn, definitionsOf, occurrencesOf, usesOf } from './search'

// Loaded on first use, which a review with no project never comes to.
const withoutSecrets = async (text: string) => (await import('./secrets')).withoutSecrets(text)

const TASKS = { outlineOf, declaredOn, definitionsOf, usesOf, occurrencesOf, withoutSecrets }
export type WorkspaceTasks = typeof TASKS

serveTasks(TASKS)
