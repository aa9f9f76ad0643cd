import { countBy } from 'es-toolkit'
import type { Rejection } from '../../shared/edit'
import type { Analysis, Defect } from './analysis'

export interface Analysed {
  readonly text: string
  readonly analysis: Analysis
}

/** Mostly nits in an author's code, but an edit must not hide errors, open a way in or break the build. */
const NEVER_ADDED = /^ruff\/(E722|S\d+)$|\/(html-injection|noDangerouslySetInnerHtml|missing-availability)$/

const defectsOf = ({ analysis }: Analysed, kind: Defect['kind']) =>
  analysis.defects.filter((defect) => defect.kind === kind)

const openBrackets = ({ text }: Analysed) =>
  ['()', '[]', '{}'].map(([open = '', close = '']) => text.split(open).length - text.split(close).length)

function newSyntaxError(before: Analysed, after: Analysed): string | undefined {
  const [had, has] = [defectsOf(before, 'syntax'), defectsOf(after, 'syntax')]
  const added =
    has.length > had.length
      ? (has.find(({ message }) => !had.some((old) => old.message === message)) ?? has[0])
      : undefined
  const { parser } = after.analysis
  if (parser === 'exact' || parser === 'rough') return added?.message
  // With no parser to trust, brackets are all there is to go by.
  const wasOpen = openBrackets(before)
  const unbalances = openBrackets(after).some((open, index) => open !== 0 && open !== wasOpen[index])
  return unbalances && (added || parser === 'none') ? 'its brackets do not match' : undefined
}

/** Compares an edit's code with the original. Only what the edit adds counts: the original need not be clean. */
export function checkAnalysis(before: Analysed, after: Analysed): Rejection | null {
  if (after.analysis.failures.length > before.analysis.failures.length) {
    return { gate: 'analyser', reason: `It could not be analysed. ${after.analysis.failures[0]}` }
  }
  const syntaxError = newSyntaxError(before, after)
  if (syntaxError) return { gate: 'syntax', reason: `It adds a syntax error: ${syntaxError}` }
  // Mending the syntax lets the rules see what was there all along.
  if (defectsOf(after, 'syntax').length < defectsOf(before, 'syntax').length) return null

  // An edit can also move code under a comment that was there, or take away the one that ends its reach.
  if ((after.analysis.silenced?.length ?? 0) > (before.analysis.silenced?.length ?? 0)) {
    return { gate: 'silence', reason: 'It puts code under a comment that silences a rule, and so hides the problem.' }
  }

  const undefinedBefore = defectsOf(before, 'undefined-name').map(({ message }) => message)
  const unknown = defectsOf(after, 'undefined-name').find(({ message }) => !undefinedBefore.includes(message))
  if (unknown) return { gate: 'analyser', reason: `It uses a name that is not defined: ${unknown.message}` }

  const [had = {}, has = {}] = [before, after].map(({ analysis }) => countBy(analysis.matches, ({ rule }) => rule))
  const added = after.analysis.matches.find(
    ({ rule, tier }) => (tier !== 'NIT' || NEVER_ADDED.test(rule)) && (has[rule] ?? 0) > (had[rule] ?? 0),
  )
  return added ? { gate: 'analyser', reason: `It adds a problem: ${added.title} (${added.rule}).` } : null
}

/** What an edit that passed `checkAnalysis` can be said to have passed. */
export function analysisChecks(before: Analysed, after: Analysed): string[] {
  const { parser } = after.analysis
  if (parser === 'none') return ['Keeps its brackets matched']
  const isDoubtful = defectsOf(after, 'syntax').length > defectsOf(before, 'syntax').length
  return [
    isDoubtful
      ? 'Keeps its brackets matched, but a rough parser doubts its syntax: compile it'
      : 'Adds no syntax error',
    'Adds no analyser finding',
  ]
}
