import { setFlagsFromString } from 'node:v8'
import { serveTasks } from '../../platform/child/serve-tasks'
import type { Subject } from './analysis'

// V8 would spend seconds of CPU optimising wasm that runs for milliseconds.
setFlagsFromString('--wasm-tiering-budget=2000000000')
// And it would validate all 70 MB of Biome, of which a review runs a small part.
setFlagsFromString('--wasm-lazy-validation')

// Each is loaded on first use: a Swift review should not wait a second for Biome.
const TASKS = {
  Ruff: async (subject: Subject) => (await import('./ruff/ruff')).analyseWithRuff(subject),
  Biome: async (subject: Subject) => (await import('./biome/biome')).analyseWithBiome(subject),
  'ast-grep': async (subject: Subject) => (await import('./ast-grep')).analyseWithAstGrep(subject),
}
export type AnalyserTasks = typeof TASKS

serveTasks(TASKS)
