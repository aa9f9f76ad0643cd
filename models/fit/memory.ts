import { execFile } from 'node:child_process'
import { freemem, totalmem } from 'node:os'
import { promisify } from 'node:util'
import type { Llama } from 'node-llama-cpp'
import { CrosscheckError, messageOf } from '../../shared/errors'
import type { Memory } from './fit'

export async function measureMemory(llama: Llama): Promise<Memory> {
  const backend = llama.gpu || 'cpu'
  const totalBytes = Math.min(totalmem(), process.constrainedMemory?.() || Number.POSITIVE_INFINITY)
  const freeBytes = Math.min(totalBytes, process.platform === 'darwin' ? await freeOnMac() : freemem())
  const gpu = await llama.getVramState()
  if (backend === 'metal') return { backend, totalBytes, freeBytes, gpuLimitBytes: gpu.total }
  // A graphics card's own memory adds to the machine's: the layers that it cannot take stay on the CPU.
  return {
    backend,
    totalBytes: totalBytes + Math.max(0, gpu.total - gpu.unifiedSize),
    freeBytes: freeBytes + Math.max(0, gpu.free - gpu.unifiedSize),
    gpuLimitBytes: null,
  }
}

/** macOS fills unused memory with its file cache, and `os.freemem()` counts that as taken. */
async function freeOnMac(): Promise<number> {
  try {
    return reclaimableBytes((await promisify(execFile)('/usr/bin/vm_stat')).stdout)
  } catch (cause) {
    throw new CrosscheckError(
      'model',
      `The free memory could not be measured (${messageOf(cause)}), so no model is loaded. Check that vm_stat runs.`,
      { cause },
    )
  }
}

/**
 * Reads the output of `vm_stat`:
 *
 *     Mach Virtual Memory Statistics: (page size of 16384 bytes)
 *     Pages free:                               12345.
 *
 * File-backed pages include the speculative ones, and any weights that are still cached from the last load.
 */
export function reclaimableBytes(vmStat: string): number {
  const figure = (label: string) => {
    const digits = new RegExp(`${label}\\s+(\\d+)`).exec(vmStat)?.[1]
    if (!digits) throw new Error(`vm_stat did not print "${label}"`)
    return Number(digits)
  }
  return figure('page size of') * (figure('Pages free:') + figure('Pages purgeable:') + figure('File-backed pages:'))
}
