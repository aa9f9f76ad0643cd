import { stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { parseGgufShardFilename } from '@huggingface/gguf'
import { groupBy, sumBy } from 'es-toolkit'
import { globby } from 'globby'
import { CrosscheckError } from '../../shared/errors'
import type { LibraryModel } from '../../shared/library'
import { inspectGguf } from '../gguf-file'

export interface FoundModel {
  /** Of the first shard. */
  readonly path: string
  readonly name: string
  readonly bytes: number
}

/** Where other apps keep their models. */
export function otherAppsFolders(): { origin: LibraryModel['origin']; folder: string }[] {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env
  const cache = XDG_CACHE_HOME || join(homedir(), '.cache')
  return [
    { origin: 'lm-studio', folder: join(homedir(), '.lmstudio', 'models') },
    { origin: 'lm-studio', folder: join(homedir(), '.cache', 'lm-studio', 'models') },
    { origin: 'hugging-face-cache', folder: HF_HUB_CACHE || join(HF_HOME || join(cache, 'huggingface'), 'hub') },
  ]
}

export const modelNameOf = (path: string): string => basename(parseGgufShardFilename(path)?.prefix ?? path, '.gguf')

/** Models with all their shards, without reading any of them. Vision projectors and our own downloads are left out. */
export async function modelsIn(folder: string, deep = 6): Promise<FoundModel[]> {
  const options = { cwd: folder, absolute: true, stats: true, deep, suppressErrors: true } as const
  const files = await globby('**/*.gguf', { ...options, ignore: ['**/*mmproj*', 'hf--*/**'] }).catch(() => [])
  const models = groupBy(
    files.sort((a, b) => a.path.localeCompare(b.path)),
    ({ path }) => parseGgufShardFilename(path)?.prefix ?? path,
  )
  return Object.values(models).flatMap((shards) => {
    const [{ path } = { path: '' }] = shards
    const isWhole = shards.length === Number(parseGgufShardFilename(path)?.total ?? 1)
    return isWhole ? { path, name: modelNameOf(path), bytes: sumBy(shards, ({ stats }) => stats?.size ?? 0) } : []
  })
}

/** The GGUF model that a chosen file or folder stands for. */
export async function modelAt(chosen: string): Promise<string> {
  const path = resolve(chosen)
  if (path.endsWith('.safetensors')) throw notGguf(path)
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory()
  if (!isFolder) return (await inspectGguf(path)).path

  const [only, ...others] = await modelsIn(path)
  if (only && others.length === 0) return (await inspectGguf(only.path)).path
  if (only) {
    const names = [only, ...others].map(({ name }) => name).join(', ')
    throw new CrosscheckError('model', `${path} holds several models (${names}). Choose the file of one.`)
  }
  if ((await globby('**/*.safetensors', { cwd: path, deep: 3, suppressErrors: true })).length > 0) throw notGguf(path)
  throw new CrosscheckError('model', `${path} holds no whole GGUF model. Choose a .gguf file that has all its shards.`)
}

const notGguf = (path: string) =>
  new CrosscheckError(
    'model',
    `${path} is an MLX or safetensors model, as the JANGTQ builds of M2.7 are, and Crosscheck loads only GGUF. ` +
      'Serve it with the app that runs it (MLX Studio, LM Studio or mlx_lm.server) and name that server as the ' +
      'endpoint, in Settings or with --endpoint; or download a GGUF build.',
  )
