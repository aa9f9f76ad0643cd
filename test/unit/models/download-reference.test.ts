import { expect, test } from 'vitest'
import { chooseShards, parseReference } from '../../../models/download/hub-reference'

const choose = (reference: string, paths: string[]) =>
  chooseShards(
    parseReference(reference),
    paths.map((path) => ({ path })),
  ).map(({ path }) => path)
const SPLIT = [1, 2].map((n) => `UD-Q4_K_M/M2.7-UD-Q4_K_M-0000${n}-of-00002.gguf`)
const FILES = [
  ...[...SPLIT].reverse(),
  'm-Q4_K_M.gguf',
  'm.f16.gguf',
  'm-BF16.gguf',
  'mmproj-F16.gguf',
  'Q8_0/m.gguf',
  'README.md',
]

test.each([
  ['hf:o/m:Q4_K_M', ['m-Q4_K_M.gguf']],
  ['hf:o/m:ud-q4_k_m#v1', SPLIT],
  ['hf:o/m:F16', ['m.f16.gguf']],
  ['hf:o/m:Q8_0', ['Q8_0/m.gguf']],
  [`hf:o/m/${SPLIT[1]}`, SPLIT],
])('%s names its shards', (reference, expected) => {
  expect(choose(reference, FILES)).toEqual(expected)
})

test('a repository with one model needs no more than its name', () => {
  expect(choose('hf:o/m', [...SPLIT, 'mmproj-F16.gguf', 'imatrix_unsloth.gguf'])).toEqual(SPLIT)
  expect(choose('hf:o/m', ['m-imatrix-Q4_0.gguf'])).toEqual(['m-imatrix-Q4_0.gguf'])
})

test.each([
  ['hf:o/m', FILES, /holds 5 models.*hf:o\/m:UD-Q4_K_M\n.*hf:o\/m:F16$/s],
  ['hf:o/m:Q4_K', FILES, /no model Q4_K\..*hf:o\/m:Q4_K_M/s],
  ['hf:o/m/no.gguf', FILES, /no model no.gguf.*hf:o\/m:Q8_0/s],
  ['hf:o/m:Q4_0', ['a-Q4_0.gguf', 'b-Q4_0.gguf'], /2 models in Q4_0.*hf:o\/m\/a-Q4_0.gguf.*hf:o\/m\/b-Q4_0.gguf/s],
  ['hf:o/m', SPLIT.slice(1), /lacks the shard M2.7-UD-Q4_K_M-00001/],
  ['hf:o/m', ['model.safetensors'], /no GGUF model/],
  ['hf:o/m', ['../m.gguf', '/m.gguf', 'a\\..\\m.gguf'], /no GGUF model/],
])('%s among %j is refused with what there is', (reference, paths, message) => {
  expect(() => choose(reference, paths)).toThrow(message)
})

test.each(['o/m', 'hf:m', 'hf:../m', 'hf:o/m:', 'hf:o/m#', 'hf:o/m#..', 'hf:o/m/README.md'])(
  '%s is no reference',
  (reference) => {
    expect(() => parseReference(reference)).toThrow(/Write hf:owner\/repo/)
  },
)
