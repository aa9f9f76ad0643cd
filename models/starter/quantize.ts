const BLOCK_WEIGHTS = 32
/** A 16-bit scale, then one signed byte a weight. */
const BLOCK_BYTES = 2 + BLOCK_WEIGHTS

export const q8Bytes = (weights: number): number => (weights / BLOCK_WEIGHTS) * BLOCK_BYTES

/** BF16 is the top half of an F32. */
export function widenBf16(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length)
  for (let index = 0; index < halves.length; index++) bits[index] = (halves[index] ?? 0) << 16
  return new Float32Array(bits.buffer)
}

export function quantizeQ8(weights: Float32Array): Uint8Array {
  const blocks = new DataView(new ArrayBuffer(q8Bytes(weights.length)))
  for (let start = 0; start < weights.length; start += BLOCK_WEIGHTS) {
    let largest = 0
    for (let index = 0; index < BLOCK_WEIGHTS; index++) {
      largest = Math.max(largest, Math.abs(weights[start + index] ?? 0))
    }
    const at = q8Bytes(start)
    blocks.setUint16(at, halfBits(largest / 127), true)
    const steps = largest ? 127 / largest : 0
    for (let index = 0; index < BLOCK_WEIGHTS; index++) {
      blocks.setInt8(at + 2 + index, Math.round((weights[start + index] ?? 0) * steps))
    }
  }
  return new Uint8Array(blocks.buffer)
}

/** The IEEE half-precision form of a number from 0 to 65,504. Node 20 has no Float16Array. */
function halfBits(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)))
  // The leading 1 of a normal number carries into the exponent field, which is why the bias here is 14.
  return ((exponent + 14) << 10) + Math.round(value * 2 ** (10 - exponent))
}
