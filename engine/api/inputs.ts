import { readdir } from 'node:fs/promises'
import { basename } from 'node:path'
import type { ModelLibrary } from '../../models/library/library'
import type { Handlers } from '../../shared/api'
import type { Dropped, OpenedFile } from '../../shared/calls/inputs'
import { readTextFile } from '../intake/read-file'
import type { ReviewService } from '../service'
import type { Desktop } from './desktop'

async function openFile(path: string): Promise<OpenedFile> {
  const { text } = await readTextFile(path)
  return { name: basename(path), text }
}

/** Weights that cannot be run count too, so that the library explains why. */
async function holdsWeights(path: string): Promise<boolean> {
  const contents = await readdir(path).catch(() => [])
  return [path, ...contents].some((name) => /\.(gguf|safetensors)$/i.test(name))
}

/** A model is put in use; anything else is read as code. */
export async function openDropped(library: ModelLibrary, path: string): Promise<Dropped> {
  if (!(await holdsWeights(path))) return { kind: 'code', file: await openFile(path) }
  await library.use(path)
  return { kind: 'model' }
}

export const inputHandlers = (service: ReviewService, desktop: Desktop) =>
  ({
    startReview: (request) => ({ review: service.start(request).id }),
    async pickFile() {
      const path = await desktop.pickPath('code')
      return path === null ? null : openFile(path)
    },
  }) satisfies Partial<Handlers>
