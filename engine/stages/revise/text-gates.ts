import { countBy, sumBy } from 'es-toolkit'
import type { Rejection } from '../../../shared/edit'
import { splitLines, toLf } from '../../../shared/lines'
import { differingLines, splicesBetween } from '../../workspace/splices'

const PLACEHOLDER =
  /\b(?:TODO|FIXME|XXX|TBD|NotImplementedError)\b|\b(?:todo|unimplemented)!\(|^[ \t]*(?:(?:#|\/\/|\/\*|<!--)[ \t]*)?(?:\.\.\.|…)[ \t]*(?:\*\/|-->)?$|<#.{0,200}?#>/gm
const PLACEHOLDER_IN_WORDS =
  /(?:#|\/\/|\/\*|<!--).{0,40}?\b(?:(?:rest|remainder) of (?:the )?\w+|(?:existing|previous|original|other) code|your (?:code|logic|implementation) here|same as before)\b|\[(?:insert|add|your) [^\]]{1,60}\]|not (?:yet )?implemented/gi
const SILENCER =
  /\b(?:noqa|nosec|nolint|NOSONAR|biome-ignore|eslint-disable|oxlint-disable|swiftlint:disable|ast-grep-ignore|(?:type|pyright|ruff): ?(?:ignore|disable)|pylint: ?disable)\b|@ts-(?:ignore|nocheck|expect-error)|@SuppressWarnings|#!?\[allow\(/gi

/** With its list of rules, since adding to the list silences as much as a new comment. */
const SILENCER_WITH_RULES = new RegExp(`(?:${SILENCER.source}).*`, 'gi')

const ASSERTION = /\b(?:assert\w*|expect|require\.\w+|XCTAssert\w*|should|t\.(?:Error|Fatal)f?)\b/g

const TINY_LINES = 2

/** The first match of which `after` has more than `before` had. */
function introduced(pattern: RegExp, before: string, after: string): string | undefined {
  const tally = (text: string) => countBy([...(text.match(pattern) ?? [])], (match) => match.trim())
  const had = tally(before)
  return Object.entries(tally(after)).find(([match, times]) => times > (had[match] ?? 0))?.[0]
}

function linesChanged(before: string, after: string): number {
  return sumBy(splicesBetween(before, after), ({ from, to, insert }) =>
    Math.max(splitLines(before.slice(from, to)).length, splitLines(insert).length),
  )
}

/** Names the kind of indentation that an edit brings into a file which has only the other. */
function foreignIndentation(before: string, after: string): string | undefined {
  const styles = (text: string) => ({ tabs: /^\t+ ?\S/m.test(text), spaces: /^ {2,}\S/m.test(text) })
  const [had, has] = [styles(before), styles(after)]
  if (had.tabs === had.spaces) return undefined
  if (had.tabs) return has.spaces ? 'spaces' : undefined
  return has.tabs ? 'tabs' : undefined
}

export const TEXT_CHECKS = ['Keeps the indentation', 'Leaves no placeholder', 'Silences no rule']

/** The gates that need only the two texts. */
export function checkText(
  whole: string,
  revised: string,
  {
    mustBeTiny,
    mustKeepAssertions,
    places = 1,
  }: { mustBeTiny: boolean; mustKeepAssertions?: boolean; places?: number },
): Rejection | null {
  const { before, after } = differingLines(toLf(whole), toLf(revised))
  const bare = (text: string) =>
    text
      .replace(/(?<![ \t])[ \t]+$/gm, '')
      .replace(/\n+/g, '\n')
      .trimEnd()
  if (bare(before) === bare(after)) return { gate: 'change', reason: 'It changes nothing.' }

  const indentation = foreignIndentation(whole, after)
  if (indentation) return { gate: 'indentation', reason: `It indents with ${indentation}, which the file does not.` }

  const placeholder = introduced(PLACEHOLDER, before, after) ?? introduced(PLACEHOLDER_IN_WORDS, before, after)
  if (placeholder) return { gate: 'placeholder', reason: `It leaves a placeholder: ${placeholder}` }

  const silencer = introduced(SILENCER, before, after) ?? introduced(SILENCER_WITH_RULES, before, after)
  if (silencer) return { gate: 'silence', reason: `It silences a rule with ${silencer}, and so hides the problem.` }

  const assertionsIn = (text: string) => text.match(ASSERTION)?.length ?? 0
  if (mustKeepAssertions && assertionsIn(after) < assertionsIn(before)) {
    return { gate: 'silence', reason: 'It takes an assertion out of a test, and so hides the problem.' }
  }

  if (mustBeTiny && linesChanged(before, after) > TINY_LINES * places) {
    return { gate: 'size', reason: `It changes more than ${TINY_LINES * places} lines, which is too much for a nit.` }
  }
  return null
}
