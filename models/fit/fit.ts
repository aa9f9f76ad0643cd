import type { ModelInfo } from '../../shared/model'
import { type ContextShape, describeShape } from './shapes'

export interface Candidate extends ContextShape {
  /** The cache of all sequences, and the buffers for computing. */
  readonly contextBytes: number
}

export interface Estimates {
  readonly weightsBytes: number
  /** Best first; the last is the least that a review can work with. */
  readonly candidates: readonly Candidate[]
}

export interface Memory {
  readonly backend: Exclude<ModelInfo['backend'], 'endpoint'>
  readonly totalBytes: number
  /** What can be had without swapping, the file cache included. */
  readonly freeBytes: number
  /** The share of the memory that Metal may use; null on other back ends. */
  readonly gpuLimitBytes: number | null
}

/** If it does not fit, the figures are those of the smallest useful context. */
export interface Fit extends Candidate, Pick<Memory, 'backend' | 'freeBytes' | 'gpuLimitBytes'> {
  readonly fits: boolean
  readonly weightsBytes: number
  readonly summary: string
}

const MIB = 2 ** 20
const GIB = 2 ** 30

/** The same margin that node-llama-cpp keeps, or it would refuse what was planned here. */
const gpuMargin = (limitBytes: number) => Math.min(limitBytes * 0.08, 1.6 * GIB)
/** For the app itself, checkpoints, and whatever else grows during a review. */
const freeMargin = (totalBytes: number) => Math.min(totalBytes / 32, 3 * GIB)
/** What macOS and a window or two need, however much is closed. */
const systemBytes = (totalBytes: number) => Math.max(4 * GIB, totalBytes / 16)

const size = (bytes: number) => (bytes < GIB ? `${Math.round(bytes / MIB)} MiB` : `${(bytes / GIB).toFixed(1)} GiB`)

export function decideFit(name: string, { weightsBytes, candidates }: Estimates, memory: Memory): Fit {
  const { backend, freeBytes, gpuLimitBytes } = memory
  const room = roomIn(memory)
  const best = candidates.find(({ contextBytes }) => weightsBytes + contextBytes <= Math.min(room.gpu, room.free))
  const chosen = best ?? candidates.at(-1)
  if (!chosen) throw new Error('there is no context to choose from')

  const needed = weightsBytes + chosen.contextBytes
  const needs = `${size(needed)} (${size(weightsBytes)} of weights, ${size(chosen.contextBytes)} for ${describeShape(chosen)})`
  const has = `${gpuLimitBytes === null ? '' : `Metal allows ${size(gpuLimitBytes)}, and `}${size(freeBytes)} is free now`
  const summary = best
    ? `${name} fits in ${needs}. ${has}.`
    : [`${name} does not fit: it needs at least ${needs}.`, ...explainRefusal(needed, chosen, memory)].join(' ')
  return { fits: best !== undefined, ...chosen, weightsBytes, gpuLimitBytes, freeBytes, backend, summary }
}

/** What to try when `failed` ran out of memory after all. Each try takes seconds, so the step is a large one. */
export function smallerThan(failed: Candidate, candidates: readonly Candidate[]): Candidate | undefined {
  const smaller = candidates.filter(({ contextBytes }) => contextBytes < failed.contextBytes)
  return smaller.find(({ contextBytes }) => contextBytes <= failed.contextBytes * 0.6) ?? smaller.at(-1)
}

function roomIn({ gpuLimitBytes, freeBytes, totalBytes }: Memory) {
  return {
    gpu: gpuLimitBytes === null ? Number.POSITIVE_INFINITY : gpuLimitBytes - gpuMargin(gpuLimitBytes),
    free: freeBytes - freeMargin(totalBytes),
  }
}

function explainRefusal(needed: number, { contextBytes }: Candidate, memory: Memory): string[] {
  const { gpuLimitBytes, freeBytes, totalBytes } = memory
  const room = roomIn(memory)
  const overGpu = gpuLimitBytes !== null && needed > room.gpu
  const overFree = needed > room.free
  const sentences: string[] = []
  if (overGpu) {
    sentences.push(`Metal allows ${size(gpuLimitBytes)}, of which ${size(gpuMargin(gpuLimitBytes))} must stay spare.`)
  }
  if (overFree) {
    sentences.push(
      `${size(freeBytes)} of ${size(totalBytes)} is free now, of which ${size(freeMargin(totalBytes))} must stay spare.`,
    )
  }

  const withinReach = needed + freeMargin(totalBytes) <= totalBytes - systemBytes(totalBytes)
  if (withinReach && overFree) sentences.push(`Close other apps to free ${size(needed - room.free)} more.`)
  if (withinReach && overGpu) {
    const limitMib = Math.ceil((needed + gpuMargin(totalBytes)) / GIB) * 1024
    sentences.push(`To raise Metal's limit until the next restart, run: sudo sysctl iogpu.wired_limit_mb=${limitMib}.`)
  }
  const largest = Math.min(room.gpu, room.free) - contextBytes
  // Download sizes are given in decimal gigabytes.
  const gigabytes = Math.floor(largest / 1e8) / 10
  sentences.push(
    gigabytes > 0
      ? `As things are, a model with up to ${size(largest)} of weights (a ${gigabytes} GB download) would fit.`
      : 'As things are, choose a much smaller model, or use an endpoint.',
  )
  return sentences
}
