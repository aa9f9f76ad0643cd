import { rm } from 'node:fs/promises'
import { join, posix } from 'node:path'
import type { DownloadProgress } from '../../shared/library'
import { checkSpace, UNLESS_IN_USE, withDirectory } from './disk'
import { type Arrival, arrivalOf, type DownloadOptions, downloadFiles } from './download-file'
import { directoryFor, readRecord, recordsIn, writeRecord } from './download-record'
import { type PinnedModel, pinModel } from './hub-listing'
import { parseReference } from './hub-reference'
import { hubUrl } from './hub-request'

export interface StoredDownload extends Arrival {
  /** As it was given to `downloadModel`. */
  readonly reference: string
  /** Of the first shard; a model only when `complete`. */
  readonly path: string
}

const filesOf = ({ shards }: PinnedModel) => shards.map((shard) => ({ ...shard, name: posix.basename(shard.path) }))
const pathOf = ({ shards }: PinnedModel, directory: string) => join(directory, posix.basename(shards[0].path))
const recordsOf = async (reference: string, folder: string) =>
  (await recordsIn(folder)).filter(({ record }) => record.references.includes(reference))

/**
 * Returns the path of the first shard. A download that was begun carries on at the commit it began with, and a whole
 * one needs no network. If another process is at the same model, this one waits and reports that one's progress.
 */
export async function downloadModel(reference: string, folder: string, options: DownloadOptions): Promise<string> {
  const wanted = parseReference(reference)
  const [stored] = await recordsOf(reference, folder)
  if (stored && (await arrivalOf(filesOf(stored.record), stored.directory)).complete) {
    return pathOf(stored.record, stored.directory)
  }

  const { onProgress } = options
  const report = (
    phase: DownloadProgress['phase'],
    { receivedBytes, totalBytes } = { receivedBytes: 0, totalBytes: 0 },
  ) => onProgress({ phase, receivedBytes, totalBytes, bytesPerSecond: null, secondsLeft: null })
  if (!stored) report('preparing')
  const model = stored?.record ?? (await pinModel(wanted, options.signal, () => report('retrying')))
  const directory = stored?.directory ?? directoryFor(model, folder)
  const files = filesOf(model).map((file) => ({ ...file, url: hubUrl(model.repository, model.commit, file.path) }))

  const onWait = async () => report('preparing', await arrivalOf(files, directory))
  await withDirectory(directory, { signal: options.signal, onWait }, async () => {
    const references = (await readRecord(directory))?.references ?? []
    const { totalBytes, receivedBytes } = await arrivalOf(files, directory)
    await checkSpace(folder, totalBytes - receivedBytes)
    if (!references.includes(reference)) await writeRecord(directory, model, [...references, reference])
    await downloadFiles(files, directory, options)
  })
  return pathOf(model, directory)
}

/** Whole and partial downloads. Reads only small records and file sizes. */
export async function storedDownloads(folder: string): Promise<StoredDownload[]> {
  const found = (await recordsIn(folder)).map(async ({ directory, record }) => {
    const arrival = await arrivalOf(filesOf(record), directory)
    return record.references.map((reference) => ({ reference, path: pathOf(record, directory), ...arrival }))
  })
  return (await Promise.all(found)).flat()
}

/** The files go with the last reference to them. */
export async function removeDownload(reference: string, folder: string): Promise<void> {
  for (const { directory } of await recordsOf(reference, folder)) {
    await withDirectory(directory, UNLESS_IN_USE, async () => {
      const record = await readRecord(directory)
      const others = record?.references.filter((other) => other !== reference) ?? []
      if (record && others.length > 0) await writeRecord(directory, record, others)
      else await rm(directory, { recursive: true, force: true })
    })
  }
}
