import type { Rule } from '../rule'
import { type PythonSite, uses } from './site'

type Weigh = NonNullable<Rule<PythonSite>['weigh']>

const CHANGED = /NAME(\.(append|extend|insert|add|update|setdefault|pop|popitem|remove|discard|clear)\(|\s*[+|]=)/
const ITEM_SET = /NAME\[[^\n]*\]\s*[-+*|]?=(?!=)/
const REBOUND = /^[ \t]*NAME\s*(:[^=\n]+)?=(?!=)/m

export const weighMutableDefault: Weigh = (site) => {
  const name = /(\w+)\s*(:[^=]*)?=\s*$/.exec(
    site.lead
      .replace(/\[[^=]*\]/g, '')
      .split(/[,(]/)
      .at(-1) ?? '',
  )?.[1]
  const { scope } = site
  if (!name || uses(scope, name, REBOUND)) return {}
  // Filling the default is the very purpose of a memo, and a fresh one on each call would defeat it.
  if (/cache|memo/i.test(name)) return { fixable: false }
  if (!uses(scope, name, CHANGED) && !uses(scope, name, ITEM_SET)) return {}
  return { certain: true, title: `Mutable default \`${name}\` is changed and shared between calls` }
}

export const weighOpenFile: Weigh = (site) => {
  const name = /([\w.]+)\s*(:[^=]+)?=\s*[\w.]*$/.exec(site.lead)?.[1]
  if (!name) return {}
  if (name.includes('.')) return uses(site.text, name, /NAME\.close\b/) ? null : {}
  const { scope } = site
  const handedOn = /finally:[\s\S]*NAME\.close\(|with\s+(\w+\()?NAME|(return|yield)\s+NAME\s*$|enter_context\(NAME/m
  if (uses(scope, name, handedOn)) return null
  return uses(scope, name, /NAME\.close\b/) ? { title: 'File stays open if an error comes before close()' } : {}
}

export const weighBareExcept: Weigh = (site) => {
  const silent = /^\s*:\s*(#.*[\r\n]\s*)*(pass|continue|\.\.\.)[ \t]*(#|[\r\n]|$)/.test(site.text.slice(site.span.to))
  return silent ? { title: 'Bare except silently swallows every error' } : {}
}

/** The expressions that an f-string, `%`, `format` or `+` puts into a query. */
function interpolated(code: string): string[] {
  const strings = /[a-z]{0,2}("""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')/gi
  const fields = [...code.matchAll(strings)]
    .filter(([literal]) => /^r?f/i.test(literal))
    .flatMap(([literal]) => [...literal.matchAll(/\{([^{}]+)\}/g)].map(([, field = '']) => field))
  const operands = code.replace(strings, ' ').replace(/\.format\b|\b\w+=/g, ' ')
  return [
    ...fields,
    ...(/["']\?["']|["']%s["']/.test(code) && /\.join\(/.test(operands)
      ? []
      : (operands.match(/[A-Za-z_][\w.]*/g) ?? [])),
  ]
}

const PLACEHOLDER_LIST = /\.join\(\s*[[(]?\s*["'](\?|%s)["']/
const ASSIGNED_PLACEHOLDERS = new RegExp(`NAME\\s*=.*${PLACEHOLDER_LIST.source}`)
/** `'{name}'`, `'%{name}%'`, `'" + name`, or a quoted `%s` or `{}` that `name` fills. */
const QUOTED_VALUE = /'%?\{NAME\}%?'|'%?"\s*\+\s*NAME\s*\+|'(%s|\{\})'[^%{]*"\s*(%\s*\(?|\.format\()NAME/

export const weighSql: Weigh = (site) => {
  const { code, scope } = site
  const isHarmless = (value: string) =>
    /^(\w+\.)*_?[A-Z][A-Z\d_]*$|^(int|float|len)\(/.test(value) ||
    PLACEHOLDER_LIST.test(value) ||
    uses(scope, value, ASSIGNED_PLACEHOLDERS) ||
    uses(scope, value, /if\s+NAME\s+not\s+in\s|NAME\s*=\s*_?[A-Z][A-Z\d_]*(\[|\.get\()/)
  const values = interpolated(code)
  const open = values.filter((value) => !isHarmless(value))
  if (values.length > 0 && open.length === 0) return null
  const signature = site.function?.signature ?? ''
  const injected = open.find(
    (name) =>
      uses(signature, name, /[(,]\s*NAME\s*(:\s*(str|Optional\[str)\b|[,)=])/) &&
      !uses(scope, name, REBOUND) &&
      uses(code, name, QUOTED_VALUE),
  )
  return injected ? { certain: true, title: `SQL injection: \`${injected}\` is pasted into the query` } : {}
}

/** A call whose argument is a plain literal takes nothing from outside. */
export const unlessLiteral: Weigh = ({ text, span }) =>
  /^[\w.]+\(\s*("[^"\n]*"|'[^'\n]*')\s*[,)]/.test(text.slice(span.from, span.from + 500)) ? null : {}
