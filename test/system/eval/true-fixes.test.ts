import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fileNameOf, readPrograms } from '../../../bench/eval/programs'
import { createAnalysers } from '../../../engine/analysers/analysers'
import { differingParts } from '../../../engine/workspace/readable-diff'
import { splitLines } from '../../../shared/lines'
import { fenced } from '../../../shared/markdown'
import { edit, problem, report, reviewText } from '../../support/scripted-model'

const TITLE = 'The result differs from the task'

/** The lines that differ, and as many around them as it takes to occur only once. */
function trueEdit({ buggy, fixed }) {
  const [before, after] = [splitLines(buggy), splitLines(fixed)]
  const most = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < most && before[head] === after[head]) head++
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  const middle = (lines) => lines.slice(head, lines.length - tail).join('')
  while (!middle(before).trim() || buggy.indexOf(middle(before)) !== buggy.lastIndexOf(middle(before))) {
    ;[head, tail] = [Math.max(0, head - 1), Math.max(0, tail - 1)]
  }
  return [middle(before), middle(after)]
}

test.skipIf(!process.env.CROSSCHECK_TEST_DATA)(
  "the gates accept every one of HumanEvalFix's true fixes",
  { timeout: 300_000 },
  async () => {
    const programs = await readPrograms([join(process.env.CROSSCHECK_TEST_DATA, 'eval/humanevalfix-dev.jsonl')])
    const analysers = createAnalysers()
    onTestFinished(() => analysers.dispose())

    const refused = []
    for (const program of programs) {
      const [find, replace] = trueEdit(program)
      const right = fenced(differingParts(program.buggy, program.fixed).after)
      const script = {
        review: () => report(problem({ title: TITLE, quote: find })),
        edit: ({ ask }) => (ask.includes(TITLE) ? edit([find, replace]) : edit()),
        judge: ({ ask }) => ({
          reason: 'Known.',
          better: ['A', 'B'].find((name) => ask.includes(`Version ${name}:\n${right}`)) ?? 'neither',
        }),
      }
      const request = { name: fileNameOf(program), task: program.task, passes: 1, agents: ['correctness'] }
      const { result } = await reviewText(program.buggy, script, request, { analysers })
      expect(result.incomplete).toEqual([])
      const finding = result.findings.find(({ reports }) => reports.some(({ title }) => title === TITLE))
      if (!finding.fixed) refused.push(`${program.id}: ${finding.rejected_edits[0]?.reason}`)
    }
    expect([programs.length, refused]).toEqual([163, []])
  },
)
