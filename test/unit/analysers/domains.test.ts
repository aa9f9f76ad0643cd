import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gapBetween, lineOffsets, linesAt } from '../../../shared/lines'
import { analyserForTests } from '../../support/analysers'

const data = process.env.CROSSCHECK_TEST_DATA
const analyse = analyserForTests()
const read = (file) => readFileSync(join(data, 'eval/domains', file), 'utf8')

test.skipIf(!data)('finds every problem that a rule can decide, and nothing in the clean twins', async () => {
  for (const { file, domain, problems } of JSON.parse(read('labels.json'))) {
    const text = read(file)
    const found = (await analyse(file, text, { domain })).matches.map(({ span }) => linesAt(lineOffsets(text), span))
    const missed = problems.filter(
      ({ by_rule, lines: [line, endLine] }) => by_rule && !found.some((at) => gapBetween(at, { line, endLine }) === 0),
    )
    expect.soft(missed, file).toEqual([])
    const twin = file.replace(/\.\w+$/, '.clean$&')
    expect.soft(await analyse(twin, read(twin), { domain }), twin).toMatchObject({ matches: [], failures: [] })
  }
})
