import type { ModelLibrary } from '../../models/library/library'
import type { OpenOptions } from '../../models/model'
import { messageOf } from '../../shared/errors'
import type { Fitness } from '../../shared/model'
import { describeCheck, fitnessOf } from './check'
import { rememberedChecks } from './memory'

/** Loads a model and checks it afresh. `choice` is undefined for the one in use. */
export async function checkModel(library: ModelLibrary, choice: string | undefined, options: OpenOptions) {
  const id = choice ?? library.inUse
  const lease = await library.acquire(choice, options)
  try {
    return await fitnessOf(lease.model, { ...options, id, advice: library.adviceInsteadOf(id), again: true })
  } finally {
    lease.release()
  }
}

/** Never rejects: the download has succeeded whatever happens here. Null for a model too large to load. */
export async function checkDownload(library: ModelLibrary, id: string, options: OpenOptions): Promise<Fitness | null> {
  try {
    if ((await library.state()).models.find((model) => model.id === id)?.tooLarge) return null
    return await checkModel(library, id, options)
  } catch (error) {
    const cause = options.signal.aborted ? 'It was stopped.' : messageOf(error)
    return { kind: 'inconclusive', reason: `The model check could not run, so the first review will run it. ${cause}` }
  }
}

/** The remembered results, by the library's ids. */
export const checksById = (library: ModelLibrary): Record<string, Fitness> =>
  Object.fromEntries(
    rememberedChecks().flatMap((check) =>
      check.ids.map((id) => [id, describeCheck(check.name, check, library.adviceInsteadOf(id))]),
    ),
  )
