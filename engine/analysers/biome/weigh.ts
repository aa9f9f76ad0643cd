import type { SgNode } from '@ast-grep/napi'
import escapeRegExp from 'escape-string-regexp'
import { allOf, argumentsOf, enclosing, fieldOf, isKind, partsOf, textOf } from '../ast-grep/nodes'
import { isReadyHtml, isVisitorsText } from '../ready-html'
import { IN_SIGHT, NIT, type Rule } from '../rule'

export interface ScriptSite {
  readonly text: string
  /** The matched code, widened as the rule asks. */
  readonly code: string
  /** What Biome says about this place: one message for each missing dependency, say. */
  readonly messages: readonly string[]
  /** The innermost syntax node of one of these kinds around the match. */
  readonly around: (...kinds: string[]) => SgNode | undefined
}

type Weigh = NonNullable<Rule<ScriptSite>['weigh']>

const ELEMENTS = ['jsx_element', 'jsx_self_closing_element']
const FUNCTIONS = ['arrow_function', 'function_expression', 'function_declaration']
const IMPORTS_REACT = /['"]p?react\b/
const REACT_HOOK = /\buse(State|Effect|Context|Memo|Callback)\b/
const IMPORTS_RIVAL = /['"](@?vue|@?nuxt|#app|#imports|svelte|solid-js)/
const FORM_FIELD = /<\w*(input|textarea|select|field)\b/i
const SPREADS_PROPS = /\{\s*\.\.\./
const SANITISER = /sanitiz|sanitis|purify|escapeHtml|\bxss\(/i

export const weighRawHtml: Weigh = ({ text, code, around }) => {
  const value = /__html\s*:\s*(.*?)[\s,]*\}\s*\}$/s.exec(code)?.[1] ?? ''
  const assigned = /^\w+$/.test(value) ? new RegExp(`\\bconst ${value}\\b[^=]*=\\s*([^;\\n]*)`).exec(text)?.[1] : ''
  const isSafe = (source = '') => SANITISER.test(source) || /^("[^"]*"|'[^']*'|`[^`$]*`)$/.test(source)
  if (isSafe(value) || isSafe(assigned)) return null
  // It is React's usual way to inline a style sheet, or a constant of the project.
  return /^<style\b/.test(textOf(around(...ELEMENTS))) ||
    /^[A-Z][A-Z\d_]+$/.test(value) ||
    (isReadyHtml(value) && !/<\/?\w/.test(assigned ?? ''))
    ? NIT
    : { needsContext: !isVisitorsText(`${value} ${assigned}`) }
}

export const weighEval: Weigh = ({ around }) => {
  const call = around('call_expression')
  if (isKind(call && argumentsOf(call)[0], 'string')) return null
  return isVisitorsText(textOf(call)) ? IN_SIGHT : {}
}

export const weighDependencies: Weigh = ({ text, code, messages }) => {
  const missing = messages.flatMap((message) => /dependency on (.+)\.$/.exec(message)?.[1] ?? [])
  if (missing.length === 0)
    return { ...NIT, title: 'Hook has a dependency that does not match what it reads', why: messages.join(' ') }
  // Listing a value that the component makes or sets itself can turn the effect into an endless loop.
  const isOwn = (path: string) =>
    new RegExp(`\\b(const|let|var|function)\\s+(\\[\\s*|\\{[^}]*)?\\b${/\w*/.exec(path)?.[0]}\\b`).test(text)
  // Functions seldom change what they do, and a starting value is meant to be read once.
  const isSteady = (path: string) =>
    /(^|\.)(initial|default)|Ref\b/.test(path) ||
    new RegExp(`\\bset[A-Z]\\w*\\(${escapeRegExp(path)}\\)`).test(code) ||
    new RegExp(`(?<![\\w.])${escapeRegExp(path)}(\\?\\.)?\\(`).test(code.replace(/\.(map|filter|find|some)\(/g, ''))
  // What is derived, or comes from another hook, mostly changes along with something that is listed.
  const varies = (path: string) =>
    !isOwn(path) ||
    new RegExp(`\\b${/\w*/.exec(path)?.[0]}\\b[^=\\n]*=\\s*(props\\b|use(State|Reducer|\\w*Params)\\b)`).test(text)
  // Otherwise the hook reads fresh values whenever it runs, and its author has chosen when.
  const keepsOldValues =
    /^[\w.]*useCallback\b|\b(setInterval|addEventListener|subscribe)\b/.test(code) || /\[\s*\],?\s*\)$/.test(code)
  const mayBeStale = missing.some(
    (path) => !isSteady(path) && varies(path) && (keepsOldValues || /^(id|\w+Id)$/.test(path)),
  )
  return {
    ...(!mayBeStale && NIT),
    title: `Hook's dependency list is missing ${missing.map((name) => `\`${name}\``).join(', ')}`,
    fixable: !missing.some(isOwn),
  }
}

export const weighHookOrder: Weigh = ({ text, messages, around }) => {
  // Vue's composables and many plain functions are named like hooks.
  const program = around('program')
  const looksLikeReact = REACT_HOOK.test(text) || (program && allOf(program, ...ELEMENTS).length > 0)
  if (!IMPORTS_REACT.test(text) && (IMPORTS_RIVAL.test(text) || !looksLikeReact)) return null
  // A function that is not named like a component may still be used as one.
  return messages.every((message) => /not a hook or component/.test(message)) ? NIT : {}
}

export const weighListKey: Weigh = ({ code, around }) => {
  if (SPREADS_PROPS.test(code)) return { certain: false }
  const holder = around(...ELEMENTS)
    ?.ancestors()
    .find((node) => !isKind(node, 'parenthesized_expression', 'ternary_expression', 'binary_expression'))
  // A written-out array is never reordered, and is often a table of parts and no list at all.
  if (isKind(holder, 'array')) return NIT
  // Placeholders ignore their item, so they are alike in any order.
  if (
    /^(\(\s*\)|\(?\s*_\w*\b[^=]*)\s*=>/.test(textOf(around(...FUNCTIONS))) &&
    !/\w\[\w+\]/.test(textOf(around(...FUNCTIONS)))
  )
    return NIT
  // A field has state and focus to lose. Whether a component has is in another file.
  const advice = FORM_FIELD.test(textOf(around(...ELEMENTS))) ? IN_SIGHT : {}
  if (!holder || !isKind(holder, 'variable_declarator')) return advice
  // A part that is built first and placed inside the item needs no key of its own.
  const name = escapeRegExp(textOf(fieldOf(holder, 'name')))
  return new RegExp(`\\breturn\\s+${name}\\b`).test(textOf(enclosing(holder, ...FUNCTIONS))) ? advice : null
}

export const weighNestedComponent: Weigh = ({ around }) => {
  const definition = around('variable_declarator', 'pair', ...FUNCTIONS)
  if (!definition || allOf(definition, ...ELEMENTS).length === 0) return null
  const hasStateToLose = /\buse(State|Reducer|Ref|Effect)\b|\bchildren\b/i
  // A library's slot, as in `components={{ Cell }}`, is given the library's own markup as children.
  const own =
    isKind(definition, 'pair') || isKind(definition.parent(), 'pair')
      ? definition.text().replaceAll('children', '')
      : definition.text()
  return hasStateToLose.test(own) || FORM_FIELD.test(own) ? {} : NIT
}

const ONLY_STOPS_THE_CLICK = /onClick=\{\(?\w+\)?\s*=>\s*\{?\s*\w+\.(stopPropagation|preventDefault)\(\);?\s*\}?\}/

const NEEDS_NO_KEY =
  /backdrop|overlay|modal|^<dialog|\.focus\(|clipboard|dangerouslySetInnerHTML|tabIndex=\{-1\}|role=.(option|menuitem)/i

/** Dragged, zoomed or handed on: a surface or a building block, whose keys are handled by the code around it. */
const IS_NO_CONTROL =
  /\s(ref|draggable|onDoubleClick|onWheel|onPointerDown|onMouseDown)\b|onClick=\{(\(\w*\) => )?[\w.]*\bonClick\b/
/** Escape, or a timer, mostly does the same. */
const CLOSES = /onClick=\{[^}]*(close|dismiss)/i
const HANDLES_KEYS = /onKey(Down|Up)|['"]key(down|up)['"]|use(Hotkeys|Key\w*)\(/

export const weighClick: Weigh = ({ text, code, around }) => {
  if (ONLY_STOPS_THE_CLICK.test(code)) return null
  const element = around(...ELEMENTS)
  // A backdrop, a wrapper or click-to-copy repeats what is on offer anyway, and a list handles its items' keys.
  const hasOtherWay =
    /^<[^>]*\basChild\b/.test(textOf(element?.parent())) ||
    [NEEDS_NO_KEY, IS_NO_CONTROL, SPREADS_PROPS, CLOSES].some((sign) => sign.test(code)) ||
    /<(\w*(Button|Picker|Select|Switch)|button|input|a|Link|Checkbox)\b/.test(textOf(element))
  if (hasOtherWay) return NIT
  // With nothing to read or see in it, it is a marker or a margin, and the real control is elsewhere.
  const isBlank =
    /^<(div|span)\b/.test(code) &&
    partsOf(element).every((part) => !isKind(part, 'jsx_text', 'jsx_expression', ...ELEMENTS))
  return { needsContext: isBlank || HANDLES_KEYS.test(text) }
}

export const weighAltText: Weigh = ({ code, around }) => {
  // A screen reader falls back on the title, and spread props may hold an `alt`.
  if (/\stitle=/.test(code) || SPREADS_PROPS.test(code)) return NIT
  // Alone in a link or a button, it is the control's only name. Elsewhere the text beside it may say the same.
  const holder = around(...ELEMENTS)?.parent()
  const isAlone =
    /^<(a|button|Link)\b(?![^>]*\s(aria-label|title)=)/.test(textOf(holder)) &&
    !partsOf(holder)
      .slice(1, -1)
      .some((part) => part.text().trim() && !part.text().startsWith(code))
  return isAlone || /\sonClick=/.test(code) ? IN_SIGHT : {}
}

/** An entry that is written twice changes nothing. */
export const weighRepeatedKey: Weigh = ({ around }) => {
  const entry = around('pair', 'method_definition')
  return partsOf(entry?.parent()).filter((other) => other.text() === entry?.text()).length > 1 ? NIT : {}
}

/** No error is lost if all that it awaits is inside a `try` with a `catch`. */
export const weighAsyncExecutor: Weigh = ({ around }) => {
  const statements = partsOf(fieldOf(around(...FUNCTIONS), 'body'))
  const isCaught = (node: SgNode) => isKind(node, 'try_statement') && fieldOf(node, 'handler') !== undefined
  const mayLose = statements.some((node) => !isCaught(node) && allOf(node, 'await_expression').length > 0)
  return statements.some(isCaught) && !mayLose ? null : {}
}

export const weighOptionalChain: Weigh = ({ around }) =>
  /(\|\||\?\?)\s*(\[\]|\{\})\)$/.test(textOf(fieldOf(around('member_expression'), 'object'))) ? null : {}
