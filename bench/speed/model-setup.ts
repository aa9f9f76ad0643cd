import { ModelLibrary } from '../../models/library/library'
import { freeCores, requestedThreads } from '../../models/llama/threads'
import type { Setup } from './contenders/contender'

/** Finds the model by its id or path, and fixes the threads, so that every contender and child process has as many. */
export async function setUpModel(choice: string): Promise<Setup> {
  const library = new ModelLibrary('a benchmark')
  const located = await library
    .locate(choice, { signal: new AbortController().signal, onProgress() {} })
    .finally(() => library.dispose())
  const threads = requestedThreads() ?? (await freeCores())
  process.env.CROSSCHECK_THREADS = String(threads)
  return { ...located, threads }
}
