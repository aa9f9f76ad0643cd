import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { previewOf } from '../../../../cli/dry-run'
import { readDiff } from '../../../../engine/intake/diff/read-diff'
import { decodeText } from '../../../../platform/text-encoding'
import { textOfLines } from '../../../../shared/lines'
import { ReviewRequest } from '../../../../shared/request'
import { scratchFolder } from '../../../support/command'
import { refusal } from '../../../support/intake'

const data = process.env.CROSSCHECK_TEST_DATA
const folder = join(data ?? '', 'inputs/diffs')
const answers = data ? JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) : { 'every sample': [] }
const REFUSALS = { 'combined-diff': /merge/, 'malformed-diff': /cut off/, 'unsupported-encoding': /UTF-8/ }

describe.skipIf(!data)('sample diffs, as --dry-run shows them', () => {
  test.each(Object.keys(answers))('%s', async (name) => {
    const [path, answer] = [join(folder, name), answers[name]]
    const planned = previewOf(ReviewRequest.parse({ input: { kind: 'paths', paths: [path], cwd: scratchFolder() } }))
    if (answer.refuse) return expect(planned).rejects.toMatchObject(refusal(REFUSALS[answer.refuse]))
    const plan = await planned
    const isReviewed = ({ added, status }) => added.length > 0 || status === 'deleted'
    const adding = answer.filter(isReviewed)
    expect(plan.files).toMatchObject(
      adding.map(({ path, status, added }) => ({ path, status, changed_lines: added.map(({ line }) => line) })),
    )
    expect(plan.skipped.map(({ path }) => path)).toEqual(
      answer.filter((file) => !isReviewed(file)).map(({ path }) => path),
    )

    const { files } = await readDiff(decodeText(readFileSync(path), name).text)
    const texts = files.map(({ text, change }) =>
      change.added.map((line) => textOfLines(text, { line, endLine: line })),
    )
    expect(texts).toEqual(adding.map(({ added }) => added.map(({ text }) => text)))
  })
})
