import { countBy } from 'es-toolkit'
import globals from 'globals'
import { parseTree } from '../workspace/syntax-tree'
import type { Defect, RuleMatch, Subject } from './analysis'
import { allOf, isKind, spanOf } from './ast-grep/nodes'

/** Of browsers, Node, workers, test runners and the like. */
const SCRIPT_GLOBALS = new Set(Object.values(globals).flatMap(Object.keys))
/** Of Python 2, gettext, IPython, Sphinx, Jupyter's settings, Databricks, Snakemake and profilers. */
const PYTHON_GLOBALS = new Set(
  `unicode basestring long xrange raw_input unichr reload file buffer cmp execfile WindowsError _ ngettext display
  get_ipython tags c get_config spark sc dbutils snakemake profile reveal_type __path__`.split(/\s+/),
)
/** Ways to define a name that no reading of the file shows. Ruff itself keeps quiet after a star import. */
const PYTHON_MAKES_NAMES = /\b(globals|locals|vars)\(\)|\bexec(file)?\(|\bbuiltins\b|^from (AlgorithmImports|SCons)\b/m
/** No host supplies these, as one may a plug-in's `logger`: their import was forgotten. */
const STANDARD_MODULE = /^(os|sys|re|json|time|datetime|logging|math|random|shutil|subprocess|traceback|asyncio)$/
const IS_MODULE = /^(import[\s{*"']|export\s)|\brequire\(["']/m
/** Among shorter names, one letter's difference is chance. */
const SHORTEST_NAME = 4
/** A file that lacks more names than this gets them from whatever runs it. */
const MOST_MISSING = 3

/** One letter is added, dropped or changed, or two are swapped. */
function isOneSlip(a: string, b: string): boolean {
  let at = 0
  while (at < a.length && a[at] === b[at]) at++
  const [x, y] = [a.slice(at), b.slice(at)]
  const isSwap = x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2)
  return x !== y && (x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1) || isSwap)
}

/** `bootstrap5` beside `bootstrap`. */
const isNumbered = (name: string, stem: string) => name.startsWith(stem) && /\d$/.test(name)

/** How often the file has each variable, leaving out the places in `missing` and the names of members. */
function variablesOf({ language, text }: Subject, missing: readonly Defect[]): Map<string, number> {
  const root = parseTree(language, text)?.root
  const places = new Set(missing.map(({ span }) => span.from))
  const shorthands =
    language === 'python' ? [] : ['shorthand_property_identifier', 'shorthand_property_identifier_pattern']
  const names = (root ? allOf(root, 'identifier', ...shorthands) : []).filter(
    (name) =>
      !places.has(spanOf(name).from) &&
      !(
        language === 'python' &&
        (isKind(name.prev(), '.') || (isKind(name.parent(), 'keyword_argument') && !name.prev()))
      ),
  )
  return new Map(
    Object.entries(countBy(names, (name) => ` ${name.text()}`)).map(([name, count]) => [name.trim(), count]),
  )
}

function isProvided(name: string, { language, text }: Subject): boolean {
  // Programs install their translation function among the built-ins, under a short name.
  const translates = () => /^(\w|\w?_|TT|tr)$/.test(name) && new RegExp(`(?<![\\w.])${name}\\(\\s*["']`).test(text)
  if (language === 'python') return PYTHON_GLOBALS.has(name) || translates()
  const word = `(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`
  const declared = new RegExp(`(/\\*\\s*globals?\\b[^*]*|typeof |\\b(window|globalThis|global|self)\\.)${word}`)
  return SCRIPT_GLOBALS.has(name) || declared.test(text)
}

/**
 * The undefined names of a whole file that are mistakes. JavaScript may get any name from another script or a bundler,
 * so there it has to be a slip away from one that the file has. Python shares no globals, so it may also lack an import.
 */
export function undefinedNameMatches(rule: string, defects: readonly Defect[], subject: Subject): RuleMatch[] {
  const { path, text, language, whole } = subject
  if (!whole || !/\.(pyw?|[cm]?[jt]sx?)$/i.test(path) || defects.some(({ kind }) => kind === 'syntax')) return []
  const nameOf = ({ span }: Defect) => text.slice(span.from, span.to)
  // A name in a quoted annotation is never looked up.
  const missing = defects.filter(
    (defect) => !/(:|->|\[) ?["'][\w[\], |]*$/.test(text.slice(Math.max(0, defect.span.from - 80), defect.span.from)),
  )
  const names = [...new Set(missing.map(nameOf))].filter((name) => !isProvided(name, subject))
  if (names.length === 0) return []

  const isPython = language === 'python'
  const standsAlone =
    names.length <= MOST_MISSING &&
    (isPython ? /^(import|from) \S/m.test(text) && !PYTHON_MAKES_NAMES.test(text) : IS_MODULE.test(text))
  const variables = [...variablesOf(subject, defects)]
  return names.flatMap((name) => {
    const [meant] =
      variables.find(
        ([other, count]) =>
          Math.min(name.length, other.length) >= SHORTEST_NAME &&
          isOneSlip(name, other) &&
          // `stripe = Stripe(key)`, `for (const item of items)`
          name.slice(1) !== other.slice(1) &&
          !isNumbered(other, name) &&
          (standsAlone ? isPython || name !== `${other}s` : count === 1 && name !== `${other}s`),
      ) ?? []
    if (!meant && !(isPython && standsAlone)) return []
    return missing
      .filter((defect) => nameOf(defect) === name)
      .map(({ span }) => ({
        rule,
        tier: 'BLOCKER' as const,
        certain: false,
        needsContext: !(standsAlone && (meant || STANDARD_MODULE.test(name))),
        title: `\`${name}\` is not defined`,
        why: `Nothing in this file defines it here, so reaching this line raises a \`${isPython ? 'NameError' : 'ReferenceError'}\`.`,
        how: meant ? `Write \`${meant}\`, if that is what was meant.` : 'Import or define it, or correct its spelling.',
        span,
        fix: null,
      }))
  })
}
