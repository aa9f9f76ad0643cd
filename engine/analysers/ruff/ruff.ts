import { type Diagnostic, PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs'
import { uniq, uniqBy } from 'es-toolkit'
import type { Splice } from '../../../shared/edit'
import { lineOffsets } from '../../../shared/lines'
import type { Span } from '../../workspace/splices'
import type { AnalyserOutput, Defect, RuleMatch, Subject } from '../analysis'
import { adviceAt, looksLikeTemplate, syntaxMatch } from '../rule'
import { undefinedNameMatches } from '../undefined-names'
import { RUFF_RULES } from './rules'
import { PythonSite } from './site'

/** `break`, `continue`, `return` or `await` out of place: errors in a file, but normal in a fragment. */
const MISPLACED = ['F701', 'F702', 'F706', 'PLE1142']
const UNDEFINED_NAME = 'F821'

// The newest grammar that Ruff knows, so that no valid file is called broken.
const workspace = new Workspace(
  { 'target-version': 'py315', lint: { select: [...Object.keys(RUFF_RULES), ...MISPLACED, UNDEFINED_NAME] } },
  PositionEncoding.Utf16,
)

/** Ruff knows a call only through its import, which a fragment leaves out. */
const USUAL_IMPORTS = new Map([
  ...'asyncio httpx marshal math os pickle requests subprocess threading time yaml'
    .split(' ')
    .map((name) => [name, `import ${name}\n`] as const),
  ['np', 'import numpy as np\n'],
  ['Decimal', 'from decimal import Decimal\n'],
  ['datetime', 'from datetime import datetime\n'],
])

/** Python 2, and notebooks saved as scripts with their cells and magics. */
const OTHER_DIALECT = /^#!.*python2|^# ?(%%|In\[|Databricks notebook)|^(%{1,2}|!)[a-z]+\b/m

interface Hit {
  readonly code: string
  readonly message: string
  readonly span: Span
  readonly fix: Splice[] | null
}

/** Checks `text` as if `prelude` stood before it. Offsets count in `text`. */
function check(prelude: string, text: string): Hit[] {
  // Ruff ends the lines of a fix as the first line ends.
  const source = prelude.replaceAll('\n', /\r\n?/.exec(text)?.[0] ?? '\n') + text
  const lines = lineOffsets(source)
  const offset = ({ row, column }: Diagnostic['start_location']) =>
    Math.min((lines[row - 1] ?? source.length) + column - 1, source.length) - (source.length - text.length)
  return (workspace.check(source) as Diagnostic[])
    .map(({ code, message, start_location, end_location, fix }) => {
      const splices = fix?.edits
        .map((edit) => ({ from: offset(edit.location), to: offset(edit.end_location), insert: edit.content ?? '' }))
        .sort((a, b) => a.from - b.from)
      return {
        code: code ?? 'invalid-syntax',
        message,
        span: { from: Math.max(0, offset(start_location)), to: Math.max(0, offset(end_location)) },
        fix: splices?.every(({ from }) => from >= 0) ? splices : null,
      }
    })
    .sort((a, b) => a.span.from - b.span.from)
}

function defectsIn(hits: readonly Hit[], whole = false): Defect[] {
  return hits.flatMap(({ code, message, span }): Defect[] => {
    if (code === UNDEFINED_NAME) return [{ kind: 'undefined-name', message, span }]
    return code === 'invalid-syntax' || (whole && MISPLACED.includes(code)) ? [{ kind: 'syntax', message, span }] : []
  })
}

function matchesIn(hits: readonly Hit[], { text, domain, whole }: Subject): RuleMatch[] {
  const bareExcepts = new Set(hits.filter(({ code }) => code === 'E722').map(({ span }) => span.from))
  const matches = hits.flatMap(({ code, message, span, fix }) => {
    const rule = RUFF_RULES[code]
    if (!rule || (rule.domain ?? domain) !== domain) return []
    if (code !== 'E722' && bareExcepts.has(span.from)) return []
    const advice = adviceAt(rule, new PythonSite(text, span, message, domain, whole))
    if (!advice) return []
    const { tier, certain, needsContext, title, why, how, fixable } = advice
    return [{ rule: `ruff/${code}`, tier, certain, needsContext, title, why, how, span, fix: fixable ? fix : null }]
  })
  // Ruff reports each use of a loop variable, though one closure is one mistake.
  return uniqBy(matches, (match) => (match.rule === 'ruff/B023' ? text.lastIndexOf('\n', match.span.from) : match))
}

export function analyseWithRuff(subject: Subject): AnalyserOutput {
  const { path, text, whole } = subject
  // Opening a block does what dedenting would, and leaves columns, long strings and fixes as they are.
  const isIndented = /^[ \t]/.test(/^[ \t]*[^\s#]/m.exec(text)?.[0] ?? '')
  const opening = !whole && isIndented ? 'if True:\n' : ''
  const hits = check(opening, text)
  const defects = defectsIn(hits, whole)

  const missing = whole ? [] : hits.filter(({ code }) => code === UNDEFINED_NAME)
  const imports = uniq(missing.map(({ span }) => USUAL_IMPORTS.get(text.slice(span.from, span.to)) ?? '')).join('')
  const matches = [
    ...matchesIn(imports ? check(imports + opening, text) : hits, subject),
    ...(OTHER_DIALECT.test(text) ? [] : undefinedNameMatches(`ruff/${UNDEFINED_NAME}`, defects, subject)),
  ]

  const error = defects.find(({ kind }) => kind === 'syntax')
  if (!error) return { matches, defects, parser: 'exact' }
  const trusted = whole && /\.py[iw]?$/i.test(path) && !OTHER_DIALECT.test(text) && !looksLikeTemplate(text, error)
  return trusted
    ? { matches: [syntaxMatch('ruff', error), ...matches], defects, parser: 'exact' }
    : { matches, defects, parser: 'rough' }
}
