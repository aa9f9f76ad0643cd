import { mapValues, minBy } from 'es-toolkit'
import type { Licence, Machine, Recommendation } from '../shared/library'
import { isSameQuant, readReference } from './download/hub-reference'
import type { LoadSettings } from './llama/runtime'
import type { Sampling } from './model'
import { defaultProfile } from './profile'
import { projectedSeconds, type Speed } from './projection'

export interface CatalogueEntry {
  readonly id: string
  readonly name: string
  readonly description: string
  readonly reference: string
  /** As published; the hub gives the exact size when the download starts. */
  readonly bytes: number
  /** The least memory that a Mac needs for it. */
  readonly memoryGb: number
  /**
   * Published or estimated, for a Max chip. "The blog" is huggingface/blog pull request 3531, whose Mac is taken for one.
   * - M2.7: reading is a guess. Writing is fitted to 37 and 43, published for two quants of M2.5 on an M4 Max.
   * - Qwen3.8 27B: reading is its predecessor's, with MLX. Writing is the blog's for Q4. For Q3 and Q6 it is that of
   *   an XL quant on an M4 Max (llama.cpp issue 27525).
   * - Qwen3.6 35B-A3B: reading is published for MLX on an M4 Max. Writing is Qwen3.5 35B-A3B's, in the blog.
   * - Ornith 9B: estimated from Llama 3.1 8B on an M1 Max, at 500 and 46 (brand-o/normiebench).
   * - Qwen3.5 4B: reading is estimated from its size. Writing is the blog's.
   */
  readonly speed: Speed
  readonly licence: Licence
  readonly settings: LoadSettings
}

const GB = 1e9
const GIB = 2 ** 30
/** A download this large takes long enough to want another model meanwhile. */
const LONG_DOWNLOAD_BYTES = 50 * GB
const SHORT_DOWNLOAD_BYTES = 10 * GB
const LONGEST_RECOMMENDED_SECONDS = 240

const MIT: Licence = { name: 'MIT', url: 'https://opensource.org/license/mit', restriction: null }
export const APACHE: Licence = {
  name: 'Apache-2.0',
  url: 'https://www.apache.org/licenses/LICENSE-2.0',
  restriction: null,
}
const MINIMAX_LICENCE: Licence = {
  name: 'MiniMax non-commercial',
  url: 'https://github.com/MiniMax-AI/MiniMax-M2.7/blob/main/LICENSE',
  restriction:
    "Free for personal use and for non-commercial research. Commercial use needs MiniMax's written permission, and " +
    "reviewing an employer's or a client's code is not among the free uses.",
}

/** A model that thinks loops at a low temperature, so it takes its maker's settings for every call. */
const thinking = (sampling: Sampling, samplingWithoutThought?: Sampling): LoadSettings => ({
  contextSize: 32_768,
  sequences: 4,
  usesOwnTemplate: true,
  profile: {
    ...defaultProfile(true),
    sampling: mapValues(defaultProfile(true).sampling, () => sampling),
    samplingWithoutThought,
  },
})

const QWEN_THINKING = { temperature: 0.6, topP: 0.95, topK: 20, minP: 0 }
const QWEN_DIRECT = { temperature: 0.7, topP: 0.8, topK: 20, minP: 0, presencePenalty: 1.5 }
const M2_7 = thinking({ temperature: 1, topP: 0.95, topK: 40, minP: 0.01 })
const QWEN = thinking(QWEN_THINKING, QWEN_DIRECT)
const QWEN_3_8: LoadSettings = {
  ...thinking({ ...QWEN_THINKING, temperature: 1 }, QWEN_DIRECT),
  // Its template's default effort thinks past any budget.
  templateParameters: { reasoning_effort: 'medium' },
}

const FAMILIES: readonly (readonly [RegExp, LoadSettings])[] = [
  [/minimax[-_ ]?m2/i, M2_7],
  [/qwen[-_ ]?3\.8/i, QWEN_3_8],
  [/qwen[-_ ]?3\.[56]|ornith/i, QWEN],
]

const minimax = (quant: string, gigabytes: number, writing: number, description: string): CatalogueEntry => ({
  id: `m2.7-${quant.toLowerCase().replace('ud-', '')}`,
  name: `MiniMax M2.7 (${quant})`,
  description,
  reference: `hf:unsloth/MiniMax-M2.7-GGUF:${quant}`,
  bytes: gigabytes * GB,
  memoryGb: 128,
  speed: { reading: 300, writing },
  licence: MINIMAX_LICENCE,
  settings: M2_7,
})

const qwen27b = (quant: string, gigabytes: number, memoryGb: number, writing: number): CatalogueEntry => ({
  id: `qwen3.8-27b-${quant.slice(3, 5).toLowerCase()}`,
  name: `Qwen3.8 27B (${quant})`,
  description: 'The strongest here on coding benchmarks, but dense, and so very slow on a Mac.',
  reference: `hf:unsloth/Qwen3.8-27B-GGUF/Qwen3.8-27B-${quant}.gguf`,
  bytes: gigabytes * GB,
  memoryGb,
  speed: { reading: 127, writing },
  licence: APACHE,
  settings: QWEN_3_8,
})

const qwen35b = (quant: string, gigabytes: number, memoryGb: number, description: string): CatalogueEntry => ({
  id: `qwen3.6-35b-${quant.slice(3, 6).toLowerCase()}`,
  name: `Qwen3.6 35B-A3B (${quant})`,
  description,
  reference: `hf:unsloth/Qwen3.6-35B-A3B-GGUF/Qwen3.6-35B-A3B-${quant}.gguf`,
  bytes: gigabytes * GB,
  memoryGb,
  speed: { reading: 770, writing: 61 },
  licence: APACHE,
  settings: QWEN,
})

/** In order of preference. */
export const CATALOGUE: readonly CatalogueEntry[] = [
  {
    ...minimax('UD-IQ3_S', 84, 40, 'The flagship, with room left for several reviewers at once and for Xcode.'),
    id: 'm2.7',
    name: 'MiniMax M2.7',
  },
  minimax('UD-IQ3_XXS', 80, 42, 'A little smaller than the default.'),
  minimax(
    'UD-Q2_K_XL',
    75.3,
    43,
    'The most compressed M2.7: it leaves the most memory free, and loses the most quality.',
  ),
  minimax('UD-Q3_K_S', 93.6, 38, 'Less compressed than the default, with room for fewer reviewers at once.'),
  minimax('UD-Q3_K_XL', 101.9, 36, "Needs macOS 26's higher GPU memory limit, and other apps closed."),
  minimax(
    'UD-IQ4_XS',
    108.4,
    34,
    'The largest that can fit: one reviewer at a time, on macOS 26, with other apps closed.',
  ),
  qwen27b('UD-Q6_K', 21.98, 48, 7),
  qwen27b('UD-Q4_K_M', 16.46, 32, 13),
  qwen27b('UD-Q3_K_XL', 13.1, 24, 7),
  {
    ...qwen35b('UD-Q4_K_M', 22.13, 36, 'A fast reviewer that may be used for paid work.'),
    id: 'qwen3.6-35b',
    name: 'Qwen3.6 35B-A3B',
  },
  qwen35b('UD-IQ4_XS', 17.7, 32, 'A fast reviewer, sized for a Mac with 32 GB.'),
  qwen35b('UD-IQ3_XXS', 13.2, 24, 'A fast reviewer, compressed to fit in 24 GB.'),
  {
    id: 'ornith-9b',
    name: 'Ornith 1.5 9B',
    description: 'A small coding model that is quick to download and leaves room for other apps.',
    reference: 'hf:ornith-ai/Ornith-1.5-9B-GGUF/Ornith-1.5-9B-Q4_K_M.gguf',
    bytes: 5.78 * GB,
    memoryGb: 16,
    speed: { reading: 450, writing: 41 },
    licence: MIT,
    settings: QWEN,
  },
  {
    id: 'qwen3.5-4b',
    name: 'Qwen3.5 4B',
    description: 'The fastest and the weakest. If you can wait, a larger model should find more.',
    reference: 'hf:unsloth/Qwen3.5-4B-GGUF/Qwen3.5-4B-Q4_K_M.gguf',
    bytes: 2.74 * GB,
    memoryGb: 16,
    speed: { reading: 1000, writing: 72 },
    licence: APACHE,
    settings: QWEN,
  },
]

export const catalogueEntry = (id: string): CatalogueEntry | undefined => CATALOGUE.find((entry) => entry.id === id)

/** A model's one id, however its reference or address is spelled. Any other id, and a path, stay as they are. */
export function idOf(named: string): string {
  const reference = readReference(named)
  if (!reference) return named
  return CATALOGUE.find((entry) => isSameQuant(entry.reference, reference))?.id ?? reference
}

/** M2.7's licence covers every build of it, whoever made that. */
export const familyLicence = (name: string): Licence | null =>
  /minimax[-_ ]?m2\.7/i.test(name) ? MINIMAX_LICENCE : null

/** The catalogue's settings for a model that came from elsewhere, going by its name. */
export const familySettings = (name: string): LoadSettings | undefined =>
  FAMILIES.find(([pattern]) => pattern.test(name))?.[1]

export const isTooLarge = ({ memoryGb }: CatalogueEntry, { memoryBytes }: Machine): boolean =>
  memoryGb > Math.ceil(memoryBytes / GIB)

/** The most preferred that is fast enough, or else the fastest. */
export function recommend(machine: Machine): Recommendation {
  const secondsOf = ({ speed }: CatalogueEntry) => projectedSeconds(speed, machine)
  const bestOf = (entries: readonly CatalogueEntry[]) =>
    entries.find((entry) => secondsOf(entry) < LONGEST_RECOMMENDED_SECONDS) ?? minBy(entries, secondsOf)
  const fitting = CATALOGUE.filter((entry) => !isTooLarge(entry, machine))
  const best = bestOf(fitting)
  const permissive = bestOf(fitting.filter(({ licence }) => !licence.restriction))
  const small = bestOf(fitting.filter(({ bytes }) => bytes < SHORT_DOWNLOAD_BYTES))
  return {
    best: best?.id ?? null,
    permissive: (best?.licence.restriction && permissive?.id) || null,
    meanwhile: (best && best.bytes > LONG_DOWNLOAD_BYTES && small?.id) || null,
  }
}
