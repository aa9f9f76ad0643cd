import type { TestRun } from '../../../shared/events'
import { splitLines } from '../../../shared/lines'
import type { Trial } from '../../../shared/proof'
import type { Observed } from './language'

const STRINGS_AND_COMMENTS = /(["'`])(?:\\.|(?!\1).)*\1|(?:#|\/\/).*/g
const BRANCH = /\b(if|try|catch|except|for|while|switch|select|match|guard|with|then)\b/
/** The words of a check itself, in any of the languages. */
const WORDS_OF_A_CHECK =
  /\b(assert(\.\w+)?|raise|throw|new|not|is|True|False|None|true|false|null|undefined|AssertionError|precondition(Failure)?|t\.(Fatal|Error|Fail)\w*|pytest\.fail|\d[\w.]*)\b/g

/** Its condition is made of constants, and nothing decides whether it is reached. */
function alwaysFails(program: string, line: number): boolean {
  const lines = splitLines(program).map((text) => text.replace(STRINGS_AND_COMMENTS, ''))
  if (lines.slice(0, line).some((text) => BRANCH.test(text))) return false
  const check = (lines[line - 1] ?? '').trim()
  const isUnconditional = /^(raise|throw|assert\.fail|t\.(Fatal|Error|Fail)|pytest\.fail|preconditionFailure)/.test(
    check,
  )
  const condition = /^assert\.\w*[eE]qual/.test(check) ? check : check.replace(/,.*/, '')
  return isUnconditional || (!/[([]$/.test(check) && !/[A-Za-z_$]/.test(condition.replace(WORDS_OF_A_CHECK, '')))
}

/** `mustCall` is false for a finding about what a file does as it loads. */
export function trialOf(run: TestRun, observed: Observed | null, program: string, mustCall: boolean): Trial {
  const { output, seconds } = run
  const invalid = (reason: string): Trial => ({ outcome: 'invalid', reason, output, seconds })
  if (run.outcome === 'timed-out') return invalid('It ran out of time.')
  if (!observed || run.outcome === 'error') return invalid('It ended before its check.')
  const { failure, line, called, loaded } = observed
  if (failure === 'elsewhere')
    return invalid('It failed by itself or as it loaded, and not at its check or in the code under review.')
  if (!called && (mustCall || !loaded)) return invalid('It never called the code under review.')
  if (failure === 'check' && line && alwaysFails(program, line))
    return invalid('Its check fails whatever the code does.')
  return { outcome: failure ? 'failed' : 'passed', output, seconds }
}
