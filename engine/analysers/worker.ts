import { parentPort } from 'node:worker_threads'
import type { Subject } from './analysis'
import type { AnalyserName, Job, Reply, Report } from './jobs'

// Each is loaded on first use: a Swift review should not wait a second for Biome.
const LOADERS: Record<AnalyserName, () => Promise<(subject: Subject) => Report | Promise<Report>>> = {
  Ruff: async () => (await import('./ruff/ruff')).analyseWithRuff,
  Biome: async () => (await import('./biome/biome')).analyseWithBiome,
  'ast-grep': async () => (await import('./ast-grep')).analyseWithAstGrep,
}

// A throw is left uncaught so that it ends the worker: wasm that has trapped once fails on valid files too.
parentPort?.on('message', async ({ analyser, subject }: Job) => {
  const analyse = await LOADERS[analyser]()
  const report = await analyse(subject)
  const { heapTotal, external } = process.memoryUsage()
  parentPort?.postMessage({ report, memory: heapTotal + external } satisfies Reply)
})
