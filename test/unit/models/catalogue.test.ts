import { expect, test } from 'vitest'
import { CATALOGUE, catalogueEntry, familySettings, recommend } from '../../../models/catalogue'

test.each([
  [8, null],
  [16, 'ornith-9b'],
  [18, 'ornith-9b'],
  [24, 'qwen3.8-27b-q3'],
  [32, 'qwen3.8-27b-q4'],
  [36, 'qwen3.8-27b-q4'],
  [48, 'qwen3.8-27b-q6'],
  [96, 'qwen3.8-27b-q6'],
])('a Mac with %i GB is offered %s', (gigabytes, best) => {
  expect(recommend({ chip: '', memoryBytes: gigabytes * 2 ** 30 })).toEqual({ best, permissive: null, meanwhile: null })
})

test('a Mac with 128 GB is offered M2.7, a model for paid work, and a small one meanwhile', () => {
  expect(recommend({ chip: '', memoryBytes: 128 * 2 ** 30 })).toEqual({
    best: 'm2.7',
    permissive: 'qwen3.8-27b-q6',
    meanwhile: 'ornith-9b',
  })
  expect(catalogueEntry('m2.7')).toMatchObject({
    reference: expect.stringContaining('UD-IQ3_S'),
    licence: { restriction: expect.stringContaining('Commercial use') },
  })
})

test('ids are unique', () => {
  expect(new Set(CATALOGUE.map(({ id }) => id)).size).toBe(CATALOGUE.length)
})

test("a copy of M2.7 from elsewhere gets its maker's sampling", () => {
  expect(familySettings('MiniMaxAI_MiniMax-M2.7-Q2_K').profile.sampling.rate).toMatchObject({
    temperature: 1,
    topK: 40,
  })
  expect(familySettings('llama-3')).toBeUndefined()
})
