import type { SgNode } from '@ast-grep/napi'
import type { Advice } from '../analysis'
import { isReadyHtml, isVisitorsText } from '../ready-html'
import { IN_SIGHT, NIT } from '../rule'
import { allOf, argumentsOf, calleeName, childOf, fieldOf, hitAt, isKind, partsOf, receiverOf, textOf } from './nodes'
import type { Rule } from './rule'

const MAKES_SAFE =
  /sanitiz|sanitis|purify|^esc($|[A-Z_])|escape|encode|createHTML|^(Number|parseInt|parseFloat)$|\.toFixed$/i
const HEAVY = new Map([
  ['lodash', 'Import only the functions in use, as in `lodash/debounce`, or use `lodash-es`.'],
  ['moment', 'Use `Intl.DateTimeFormat`, or a small library such as date-fns or Day.js.'],
  ['moment-timezone', 'Use `Intl.DateTimeFormat` with its `timeZone` option.'],
])

/** The nodes that `node`'s text is made of; undefined when it may be any text at all. */
function ingredients(node: SgNode, root: SgNode): (SgNode | undefined)[] | undefined {
  switch (node.kind()) {
    case 'string':
    case 'number':
    case 'null':
      return []
    case 'template_string':
      return partsOf(node).flatMap((part) => (isKind(part, 'template_substitution') ? partsOf(part) : []))
    case 'binary_expression':
      return childOf(node, '+', '||', '??', '&&') ? partsOf(node) : []
    case 'parenthesized_expression':
    case 'as_expression':
      return partsOf(node).slice(0, 1)
    case 'ternary_expression':
      return partsOf(node).slice(1)
    case 'member_expression':
      // An element's own markup was escaped when it was serialised.
      return /^(length|innerHTML|outerHTML)$/.test(textOf(fieldOf(node, 'property'))) ? [] : undefined
    case 'call_expression':
      return MAKES_SAFE.test(calleeName(node)) ? [] : undefined
    case 'identifier': {
      const constants = allOf(root, 'variable_declarator').filter((d) => textOf(fieldOf(d, 'name')) === node.text())
      const allConstant = constants.length > 0 && constants.every((d) => childOf(d.parent(), 'const'))
      return allConstant ? constants.map((d) => fieldOf(d, 'value')) : undefined
    }
    default:
      return undefined
  }
}

/** What `value` is made of, apart from literals, constants and sanitised values. Undefined stands for an unset variable. */
function untrustedIn(value: SgNode | undefined, root: SgNode): (SgNode | undefined)[] {
  const seen = new Set<number | undefined>()
  const pending = [value]
  const untrusted = []
  for (const node of pending) {
    if (seen.has(node?.id())) continue
    seen.add(node?.id())
    const parts = node && ingredients(node, root)
    if (parts) pending.push(...parts)
    else untrusted.push(node)
  }
  return untrusted
}

const isTrusted = (value: SgNode | undefined, root: SgNode) => untrustedIn(value, root).length === 0

const holdsVisitorsText = (value: SgNode | undefined, root: SgNode) =>
  untrustedIn(value, root).map(textOf).some(isVisitorsText)

function writesUntrustedHtml(node: SgNode, root: SgNode): boolean {
  if (!isKind(node, 'call_expression')) {
    const target = fieldOf(node, 'left')
    const property = textOf(fieldOf(target, 'property') ?? fieldOf(target, 'index'))
    return /^['"]?(innerHTML|outerHTML|srcdoc)['"]?$/.test(property) && !isTrusted(fieldOf(node, 'right'), root)
  }
  const name = calleeName(node)
  const parsesHtml =
    ['insertAdjacentHTML', 'createContextualFragment', 'setHTMLUnsafe'].includes(name) ||
    (['write', 'writeln'].includes(name) && /\bdocument$/.test(textOf(receiverOf(node)))) ||
    (name === 'html' && /^(\$|jQuery\()/.test(textOf(receiverOf(node))))
  const html = parsesHtml ? argumentsOf(node).at(-1) : undefined
  // By jQuery's convention `$name` is an element, not text.
  return html !== undefined && !/^\$\w+$/.test(html.text()) && !isTrusted(html, root)
}

function weighHtml(write: SgNode, root: SgNode): Partial<Advice> {
  const html = isKind(write, 'call_expression') ? argumentsOf(write).at(-1) : fieldOf(write, 'right')
  const assignedTo = (name: string) =>
    allOf(root, 'variable_declarator', 'assignment_expression', 'augmented_assignment_expression')
      .filter((made) => textOf(fieldOf(made, 'name') ?? fieldOf(made, 'left')) === name)
      .map((made) => fieldOf(made, 'value') ?? fieldOf(made, 'right'))
  const sources = assignedTo(textOf(html))
  if ([html, ...sources].some((value) => holdsVisitorsText(value, root))) return IN_SIGHT
  // Where the code puts the markup together itself is where text goes in unescaped.
  return !isReadyHtml(textOf(html)) || sources.some((made) => /<\/?\w/.test(textOf(made))) ? {} : NIT
}

function importedModule(node: SgNode): string {
  if (isKind(node, 'import_statement')) return childOf(node, 'type') ? '' : textOf(fieldOf(node, 'source')).slice(1, -1)
  return calleeName(node) === 'require' ? textOf(argumentsOf(node)[0]).slice(1, -1) : ''
}

export const WEB_RULES: readonly Rule[] = [
  {
    id: 'html-injection',
    tier: 'BLOCKER',
    certain: false,
    needsContext: true,
    title: 'Unescaped text is written to the page as HTML (XSS)',
    why: 'If a user controls any part of this text, markup in it runs as script in the session of whoever views the page.',
    how: 'Set `textContent` or build elements. Where markup is needed, pass it through a sanitiser such as DOMPurify.',
    find: (root) =>
      allOf(root, 'assignment_expression', 'augmented_assignment_expression', 'call_expression')
        .filter((node) => writesUntrustedHtml(node, root))
        .map((node) => ({ ...hitAt(node), advice: weighHtml(node, root) })),
  },
  {
    id: 'function-from-text',
    tier: 'BLOCKER',
    certain: false,
    needsContext: true,
    title: 'Text is compiled and run as code',
    why: '`new Function` is `eval` by another name: whoever controls the text can run script in the page.',
    how: 'Parse the text as data, or look the action up in a table of known functions.',
    find: (root) =>
      allOf(root, 'new_expression', 'call_expression')
        .filter((call) => calleeName(call) === 'Function' && !receiverOf(call))
        .filter((call) => argumentsOf(call).some((text) => !isTrusted(text, root)))
        .map((call) => ({
          ...hitAt(call),
          advice: argumentsOf(call).some((text) => holdsVisitorsText(text, root)) ? IN_SIGHT : {},
        })),
  },
  {
    id: 'unstable-key',
    tier: 'SUGGESTION',
    certain: true,
    needsContext: true,
    title: 'List key changes on every render',
    why: 'React takes a new key for a new item, so it rebuilds the element each time and loses its state and focus.',
    how: 'Use an id that is stored with the item.',
    find: (root) =>
      allOf(root, 'call_expression')
        .filter((call) =>
          /^(Math\.random|Date\.now|crypto\.randomUUID|uuid(v4|\.v4)?|nanoid)$/.test(textOf(fieldOf(call, 'function'))),
        )
        .flatMap((call) => call.ancestors().find((node) => isKind(node, 'jsx_attribute')) ?? [])
        // `item.id ?? uuid()` is random only as a last resort.
        .filter((attribute) => textOf(attribute.child(0)) === 'key' && !/\?|\|\|/.test(attribute.text()))
        .map(hitAt),
  },
  {
    id: 'heavy-import',
    tier: 'NIT',
    certain: false,
    title: 'A heavy library is imported whole',
    why: 'Bundlers cannot drop the unused parts of this library, so every visitor downloads all of it.',
    how: 'Import only what is used.',
    find: (root) =>
      allOf(root, 'import_statement', 'call_expression').flatMap((node) => {
        const name = importedModule(node)
        const how = HEAVY.get(name)
        return how ? [{ ...hitAt(node), advice: { title: `All of ${name} is imported into the bundle`, how } }] : []
      }),
  },
]
