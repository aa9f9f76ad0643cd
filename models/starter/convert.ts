import { type FileHandle, open } from 'node:fs/promises'
import { join } from 'node:path'
import { GGMLQuantizationType } from '@huggingface/gguf'
import { z } from 'zod'
import { readMetadata } from './metadata'
import { q8Bytes, quantizeQ8, widenBf16 } from './quantize'

const ALIGNMENT = 32
/** Converted between two writes: a few milliseconds of work, so that the window stays alive. */
const CHUNK_WEIGHTS = 1 << 20

const TENSOR_NAMES: Readonly<Record<string, string>> = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  q_proj: 'attn_q',
  k_proj: 'attn_k',
  v_proj: 'attn_v',
  o_proj: 'attn_output',
  gate_proj: 'ffn_gate',
  up_proj: 'ffn_up',
  down_proj: 'ffn_down',
}

const StoredTensor = z.object({
  dtype: z.literal('BF16'),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
})

interface Tensor {
  /** As GGUF calls it. */
  readonly name: string
  readonly shape: readonly number[]
  readonly weights: number
  /** Of its data in the safetensors file. */
  readonly position: number
  /** Norms stay F32. */
  readonly quantized: boolean
}

const padding = (length: number) => new Uint8Array((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT)
const bytesOf = ({ weights, quantized }: Tensor) => (quantized ? q8Bytes(weights) : weights * 4)

/** Writes a Q8_0 GGUF from the SmolLM2 checkpoint in `folder`. */
export async function convertToGguf(
  folder: string,
  path: string,
  { signal, onFraction }: { signal: AbortSignal; onFraction: (fraction: number) => void },
): Promise<void> {
  onFraction(0)
  const source = await open(join(folder, 'model.safetensors'))
  let target: FileHandle | undefined
  try {
    target = await open(path, 'wx')
    const tensors = await listTensors(source)
    const metadata = await readMetadata(folder, tensors.length)
    const header = Buffer.concat([metadata.bytes, tensorTable(tensors)])
    await target.writeFile(Buffer.concat([header, padding(header.length)]))

    const total = tensors.reduce((sum, { weights }) => sum + weights, 0)
    let done = 0
    for (const tensor of tensors) {
      const halves = await readWeights(source, tensor, metadata.headSize)
      for (let start = 0; start < halves.length; start += CHUNK_WEIGHTS) {
        signal.throwIfAborted()
        const weights = widenBf16(halves.subarray(start, start + CHUNK_WEIGHTS))
        await target.writeFile(tensor.quantized ? quantizeQ8(weights) : new Uint8Array(weights.buffer))
        done += weights.length
        onFraction(done / total)
      }
      await target.writeFile(padding(bytesOf(tensor)))
    }
    await target.sync()
  } finally {
    await Promise.all([source.close(), target?.close()])
  }
}

/** A safetensors file is the length of a JSON header in 8 bytes, that header, then the data. */
async function listTensors(source: FileHandle): Promise<Tensor[]> {
  const length = Number((await source.read(Buffer.alloc(8), 0, 8, 0)).buffer.readBigUInt64LE())
  const { buffer } = await source.read(Buffer.alloc(length), 0, length, 8)
  const header = z.record(z.string(), z.unknown()).parse(JSON.parse(buffer.toString()))
  return Object.entries(header)
    .filter(([name]) => name !== '__metadata__')
    .map(([name, entry]) => {
      const { shape, data_offsets } = StoredTensor.parse(entry)
      const [start, end] = data_offsets
      const weights = (end - start) / 2
      return { name: ggufName(name), shape, weights, position: 8 + length + start, quantized: shape.length > 1 }
    })
}

/** `model.layers.3.self_attn.q_proj.weight` becomes `blk.3.attn_q.weight`. */
function ggufName(name: string): string {
  const role = TENSOR_NAMES[name.split('.').at(-2) ?? '']
  if (!role) throw new Error(`unknown tensor ${name}`)
  const layer = /\.layers\.(\d+)\./.exec(name)?.[1]
  return layer ? `blk.${layer}.${role}.weight` : `${role}.weight`
}

/** For each tensor: name, number of dimensions, the dimensions from the innermost, type, offset. */
function tensorTable(tensors: readonly Tensor[]): Uint8Array {
  const u32 = (value: number) => new Uint8Array(Uint32Array.of(value).buffer)
  const u64 = (value: number) => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer)
  const fields: Uint8Array[] = []
  let offset = 0
  for (const tensor of tensors) {
    const { name, shape, quantized } = tensor
    const type = quantized ? GGMLQuantizationType.Q8_0 : GGMLQuantizationType.F32
    fields.push(u64(name.length), Buffer.from(name), u32(shape.length), ...[...shape].reverse().map(u64))
    fields.push(u32(type), u64(offset))
    offset += bytesOf(tensor) + padding(bytesOf(tensor)).length
  }
  return Buffer.concat(fields)
}

async function readWeights(source: FileHandle, tensor: Tensor, headSize: number): Promise<Uint16Array> {
  const halves = new Uint16Array(tensor.weights)
  await source.read(new Uint8Array(halves.buffer), 0, halves.byteLength, tensor.position)
  if (!/\.attn_[qk]\./.test(tensor.name)) return halves

  // llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves.
  const [rows = 0, columns = 0] = tensor.shape
  const interleaved = new Uint16Array(halves.length)
  for (let row = 0; row < rows; row++) {
    const inHead = row % headSize
    const from = row - inHead + (inHead % 2) * (headSize / 2) + (inHead >> 1)
    interleaved.set(halves.subarray(from * columns, (from + 1) * columns), row * columns)
  }
  return interleaved
}
