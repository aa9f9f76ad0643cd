import { IN_SIGHT, NIT, type Rule } from '../rule'
import type { PythonSite } from './site'
import { BINDS_NAME, fieldsOf, STRING, uses, withoutWords } from './variables'

type Weigh = NonNullable<Rule<PythonSite>['weigh']>

const CHANGED = /NAME(\.(append|extend|insert|add|update|setdefault|pop|popitem|remove|discard|clear)\(|\s*[+|]=)/
const ITEM_SET = /NAME\[[^\n]*\]\s*[-+*|]?=(?!=)/
/** Returned or stored, so that other code may change it. */
const KEPT = /(\breturn|\bself\.\w+\s*(:[^=\n]+)?=)\s*NAME\s*$/m
const REBOUND = /^[ \t]*NAME\s*(:[^=\n]+)?=(?!=)/m

/** Not `argv`: whoever gives the arguments can run what they like already. */
const OUTSIDE_DATA = /\b(requests?|req|httpx|urlopen|input|recv\w*|cookies?|upload\w*|b64decode)\b/i
const takesOutsideData = ({ origins }: Pick<PythonSite, 'origins'>) => OUTSIDE_DATA.test(withoutWords(origins))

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
  if (!uses(scope, name, CHANGED) && !uses(scope, name, ITEM_SET)) return uses(scope, name, KEPT) ? {} : NIT
  return { certain: true, title: `Mutable default \`${name}\` is changed and shared between calls` }
}

export const weighOpenFile: Weigh = (site) => {
  const name = /([\w.]+)\s*(:[^=]+)?=\s*[\w.]*$/.exec(site.lead)?.[1]
  // A handle that nothing holds is closed at once, in CPython; a temporary file is mostly meant to outlive its line.
  if (/Temporary/.test(site.code) || /^\((.*,\s*\n)?.*\)\.read\w*\(/.test(site.rest)) return NIT
  const isWritten = /^\([^\n]*["'][wax][bt+]*["']/.test(site.rest)
  if (!name) return isWritten ? {} : NIT
  if (name.includes('.')) return uses(site.text, name, /NAME\.close\b/) ? null : {}
  const { scope } = site
  const handedOn =
    /finally:[\s\S]*NAME\.close\(|with\s+(\w+\()?NAME|(return|yield)\s+NAME\s*$|enter_context\(NAME|NAME\.fileno\(/m
  if (uses(scope, name, handedOn)) return null
  return uses(scope, name, /NAME\.close\b/) ? { title: 'File stays open if an error comes before close()' } : {}
}

export const weighBareExcept: Weigh = (site) => {
  const { body } = site.handler
  if (/^\s*raise\b/m.test(body)) return null
  const isSilent = /^\s*(pass|continue|\.\.\.)\s*$/.test(body.replace(/#.*/g, ''))
  return isSilent ? { title: 'Bare except silently swallows every error' } : NIT
}

/** Calls that store, send or check something. Probes, fallbacks and clean-ups are what is swallowed on purpose. */
const MUST_NOT_FAIL_UNSEEN =
  /\b_?(write|save|store|commit|execute|insert|dump|send|post|put|publish|upload|deliver|submit|charge|pay|refund|transfer|place|verify|authori[sz]e|authenticate)(_\w+|many|all)?\(/
const EXPLAINED = /#(?!\s*(pragma|type:|noqa|TODO))\s*\w/

export const weighSwallowed: Weigh = ({ handler: { guarded, body } }) =>
  MUST_NOT_FAIL_UNSEEN.test(guarded) &&
  !EXPLAINED.test(body) &&
  !/cache|#.*\b(best.effort|optional|ignore)/i.test(guarded)
    ? {}
    : NIT

/** A script that starts its own loop, and no second task, keeps nothing waiting. */
export const weighBlocking: Weigh = ({ text }) => ({
  needsContext:
    /\basyncio\.run\(/.test(text) && !/\b(gather|create_task|ensure_future|TaskGroup|\w*serve\w*)\(/.test(text),
})

/** After a handler for every error, there is seldom one left to discard. */
export const weighFinallyExit: Weigh = ({ scope }) => (/\bexcept( (Base)?Exception\b.*)?:/.test(scope) ? NIT : {})

export const weighUnpickling: Weigh = (site) => {
  const { text, scope, whole } = site
  if (/\bcompare_digest\(/.test(scope)) return null
  if (takesOutsideData(site)) return {}
  // Most likely it reads back what it wrote itself.
  return whole || /\b(pickle|marshal)\.dumps?\(/.test(text) ? NIT : {}
}

/** What keeps a lambda for later: a collection, an attribute, a callback, a thread. */
const KEEPS_LAMBDA =
  /(\b(append|add\w*|insert|setdefault|setattr|connect|bind|register\w*|submit|call_\w+|on\w*|schedule\w*)\(.*|\b(target|callback|command|on_\w+)\s*=\s*|(\]|\.\w+)\s*=\s*|[[{:]\s*|\byield\s+)lambda\b/

/** A closure sees a later value only if it outlives its round of the loop. */
export const weighLoopClosure: Weigh = (site) => {
  const { lead, text } = site
  if (/\bkey\s*=\s*lambda\b/.test(lead)) return null
  if (/\blambda\b/.test(lead)) return KEEPS_LAMBDA.test(lead) ? {} : NIT
  const [, isAsync, name] = /^\s*(async\s+)?def\s+(\w+)/.exec(site.function?.signature ?? '') ?? []
  if (!name) return NIT
  const isDecorated = uses(text, name, /@.*\s+(async\s+)?def\s+NAME/)
  const isPutOff = isAsync && uses(text, name, /(?<!(def|await)\s+)NAME\(/)
  return isDecorated || isPutOff || uses(text, name, /NAME(?!\s*\()/) ? {} : null
}

/** A naive time in UTC does harm once it is taken for local time, or meets market hours. */
export const weighNaiveUtc: Weigh = ({ domain, rest }) =>
  domain === 'trading' || /^\.(timestamp|astimezone)\(/.test(rest) ? {} : NIT

/** A float holds 2.5 or 0.125 exactly. Outside money, the error in any other is mostly rounded away. */
export const weighFloatDecimal: Weigh = ({ code, domain }) =>
  Number.isInteger(Number(code) * 2 ** 10) ? null : { needsContext: domain !== 'trading' }

/** The expressions that an f-string, `%`, `format` or `+` puts into a query. */
function interpolated(code: string): string[] {
  const fields = [...code.matchAll(STRING)].flatMap(([literal]) => fieldsOf(literal))
  const operands = code.replace(STRING, ' ').replace(/\.format\b|\b\w+=/g, ' ')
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

const FILLS_A_VALUE = /([=<>]|\b(LIKE|IN|VALUES))\s*\(?\s*('?%?\{|'%s|%[sd]|'?%?["']\s*\+)/i
const NAMES_A_PART = /table|column|\bcols?\b|fields|schema|placeholder|clause|\.keys\(/i

const TEXT = /("[^"\n]*"|'[^'\n]*')/.source
const OWN_VALUE = new RegExp(`^(${TEXT}( if .* else ${TEXT})?|\\d+|[\\w.]*(?<![a-z])(int|float)\\([^()]*\\))$`)

/** A variable that the function only ever sets to a literal or a number. */
function isOwnChoice(site: PythonSite, name: string): boolean {
  const lines = site.scope.split('\n').map((line) => line.trim())
  const bindings = lines.filter((line) => uses(line, name, BINDS_NAME))
  const values = bindings.map((line) => line.replace(/^\w+\s*\+?=\s*/, ''))
  // A parameter keeps what its caller gave unless it is converted.
  const isParameter = uses(site.function?.signature ?? '', name, /NAME/)
  return values.every((value) => OWN_VALUE.test(value)) && values.some((value) => !isParameter || value.endsWith(')'))
}

export const weighSql: Weigh = (site) => {
  const { code, scope } = site
  const isHarmless = (value: string) =>
    /^(\w+\.)*_?[A-Z][A-Z\d_]*$|^(int|float|len)\(/.test(value) ||
    PLACEHOLDER_LIST.test(value) ||
    uses(scope, value, ASSIGNED_PLACEHOLDERS) ||
    isOwnChoice(site, value) ||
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
  const proof = injected ? { certain: true, title: `SQL injection: \`${injected}\` is pasted into the query` } : null
  if (takesOutsideData(site)) return { ...proof, ...IN_SIGHT }
  if (proof) return proof
  // Names of tables and columns cannot be parameters, so a query is often put together from the program's own.
  const isOrdered = /\bORDER BY\b/i.test(code)
  const doubtful = isOrdered ? open : open.filter((value) => !NAMES_A_PART.test(value))
  const isGiven = (value: string) => !value.startsWith('self.') && uses(signature, /\w*/.exec(value)?.[0] ?? '', /NAME/)
  const mayBeData = doubtful.some(isGiven) || (FILLS_A_VALUE.test(code) && (doubtful.length > 0 || open.length === 0))
  return mayBeData ? {} : NIT
}

/** A call whose argument is a plain literal, or a constant that is set to one, takes nothing from outside. */
const unlessLiteral: Weigh = ({ text, span }) => {
  const [call, constant] =
    /^[\w.]+\(\s*(?:"[^"\n]*"|'[^'\n]*'|(_?[A-Z][A-Z\d_]+))\s*[,)]/.exec(text.slice(span.from, span.from + 500)) ?? []
  return call && (!constant || uses(text, constant, /^NAME\s*=\s*\(?\s*r?("""|'''|(["']).*\2\s*$)/m)) ? null : {}
}

export const weighEval: Weigh = (site) => unlessLiteral(site) && (takesOutsideData(site) ? IN_SIGHT : {})

/** `'{url}'` or `"%s"`: its author expects odd text there, and a quote in it still gets out. */
const QUOTED_BY_HAND = /(["'])(\{[^{}]*\}|%s)\\?\1(?!\s*(%|\.format))/

/** Running a command that was given whole is what a task runner is for. The harm is in pasting values into one. */
export const weighShell: Weigh = (site) => {
  const { message, text, span, scope, origins } = site
  if (/seems safe/.test(message)) return null
  const parameters = site.function?.signature.match(/(?<=[(,]\s*)(?!self\b|cls\b)\w+/g) ?? []
  const quotesParameter =
    QUOTED_BY_HAND.test(origins) && parameters.some((name) => uses(withoutWords(origins), name, /NAME/))
  if (takesOutsideData({ origins }) || quotesParameter) return { needsContext: /\bquote\(/.test(origins) }
  const given = /^[\w.]+\(\s*([\w.]+)\s*[,)]/.exec(text.slice(span.from, span.from + 500))?.[1]
  return !given || uses(scope, given, /NAME\s*(\+=|=\s*(\(\s*)?(f["']|.*(\+|%|\.format\(|\.join\()))/) ? {} : NIT
}

/** Behind a setting, it is the user's choice. */
export const weighUnverified: Weigh = ({ text, span }) =>
  /^\s*(el)?if\b.*(verify|insecure|ssl|tls)/im.test(text.slice(Math.max(0, span.from - 400), span.from)) ? NIT : {}
