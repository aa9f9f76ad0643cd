import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import prettyBytes from 'pretty-bytes'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { downloadFile, hubUrl } from '../download/download-file'
import { type GgufFile, inspectGguf } from '../gguf-file'
import { modelsFolder } from '../home'
import type { LoadSettings } from '../llama/runtime'
import type { OpenOptions } from '../model'
import { defaultProfile } from '../profile'
import { convertToGguf } from './convert'

const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct'
const REVISION = '12fd25f77366fa6b3b4b768ec3050bf629380bac'
const SOURCES = [
  { name: 'config.json', bytes: 861, sha256: '8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a' },
  {
    name: 'tokenizer_config.json',
    bytes: 3764,
    sha256: '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
  },
  {
    name: 'tokenizer.json',
    bytes: 2_104_556,
    sha256: '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
  },
  {
    name: 'model.safetensors',
    bytes: 269_060_552,
    sha256: '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
  },
]
const TOTAL_BYTES = SOURCES.reduce((sum, { bytes }) => sum + bytes, 0)
/** Raise the version when the conversion's output changes. */
const FILE_NAME = 'starter-v1-SmolLM2-135M-Instruct-Q8_0.gguf'
const WORK_PREFIX = '.starter-'
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000

export const STARTER_SETTINGS: LoadSettings = {
  name: 'Starter (SmolLM2 135M)',
  contextSize: 8192,
  profile: { ...defaultProfile(false), maxAnswerTokens: 512 },
  caveats: [
    'The starter model only shows how a review runs. It is a poor reviewer that misses bugs and invents others: ' +
      'choose a larger model before you rely on a result.',
  ],
}

/** Downloads and converts the starter model, unless a whole copy is there already. */
export async function ensureStarter(options: OpenOptions): Promise<GgufFile> {
  const folder = modelsFolder()
  const path = join(folder, FILE_NAME)
  const present = await inspectGguf(path).catch(() => undefined)
  if (present) return present
  try {
    await build(folder, path, options)
  } catch (error) {
    options.signal.throwIfAborted()
    if (error instanceof CrosscheckError) throw error
    throw new CrosscheckError(
      'storage',
      `Could not store the starter model in ${folder} (${messageOf(error)}). It needs about 420 MB: ` +
        'free some space, or set CROSSCHECK_HOME to a folder that you can write to.',
      { cause: error },
    )
  }
  return inspectGguf(path)
}

async function build(folder: string, path: string, { signal, onProgress }: OpenOptions): Promise<void> {
  await mkdir(folder, { recursive: true })
  await removeAbandonedWork(folder)
  // A folder of its own, as the app and the command may both be at this.
  const work = await mkdtemp(join(folder, WORK_PREFIX))
  try {
    const downloading = byPercent(`Downloading the starter model (${prettyBytes(TOTAL_BYTES)})`, onProgress)
    downloading(0)
    let done = 0
    for (const { name, bytes, sha256 } of SOURCES) {
      await downloadFile({ url: hubUrl(REPOSITORY, REVISION, name), bytes, sha256 }, join(work, name), {
        signal,
        onBytes: (received) => downloading((done + received) / TOTAL_BYTES),
      })
      done += bytes
    }
    const converted = join(work, 'converted')
    await convertToGguf(work, converted, { signal, onFraction: byPercent('Converting the starter model', onProgress) })
    await rename(converted, path)
  } finally {
    await rm(work, { recursive: true, force: true })
  }
}

/** What a process that was killed left behind. */
async function removeAbandonedWork(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.startsWith(WORK_PREFIX)) continue
    const work = join(folder, name)
    const stats = await stat(work).catch(() => undefined)
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await rm(work, { recursive: true, force: true })
  }
}

function byPercent(message: string, onProgress: OpenOptions['onProgress']): (fraction: number) => void {
  let reported = -1
  return (fraction) => {
    const percent = Math.floor(fraction * 100)
    if (percent > reported) onProgress({ message, fraction: percent / 100 })
    reported = percent
  }
}
