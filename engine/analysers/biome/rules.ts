import { NIT, type Rule } from '../rule'
import {
  type ScriptSite,
  weighAsyncExecutor,
  weighClick,
  weighDependencies,
  weighEval,
  weighHookOrder,
  weighListKey,
  weighNestedComponent,
  weighOptionalChain,
  weighRawHtml,
  weighRepeatedKey,
} from './weigh'

export interface BiomeRule extends Rule<ScriptSite> {
  readonly group: 'a11y' | 'correctness' | 'security' | 'suspicious'
  /** Messages of the rule that are no fault. */
  readonly ignores?: RegExp
  /** Biome points at a name: the match is the nearest syntax node of this kind around it. */
  readonly widenTo?: 'call_expression' | 'jsx_attribute'
}

const barrier = (title: string, why: string, how: string): BiomeRule => ({
  group: 'a11y',
  tier: 'SUGGESTION',
  certain: true,
  title,
  why,
  how,
})

export const BIOME_RULES: Readonly<Record<string, BiomeRule>> = {
  useJsxKeyInIterable: {
    group: 'correctness',
    tier: 'SUGGESTION',
    certain: true,
    needsContext: true,
    title: 'List item has no key',
    why: 'React then matches items by position, so state and focus move to the wrong row when the list changes.',
    how: 'Give the outermost element a `key` that identifies the item, such as its id.',
    weigh: weighListKey,
  },
  useHookAtTopLevel: {
    group: 'correctness',
    tier: 'BLOCKER',
    certain: false,
    needsContext: true,
    title: 'Hook is not called on every render',
    why: 'React tells hooks apart by their order, so a skipped call mixes up state or throws.',
    how: 'Call it at the top of the component, before any condition, loop or early return.',
    weigh: weighHookOrder,
  },
  useExhaustiveDependencies: {
    group: 'correctness',
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: "Hook's dependency list is incomplete",
    why: 'The hook does not run again when the value changes, so it keeps working with a stale one.',
    how: 'List every value that the hook reads, and keep functions and objects stable with useCallback or useMemo.',
    ignores: /more dependencies than necessary/,
    widenTo: 'call_expression',
    weigh: weighDependencies,
  },
  noNestedComponentDefinitions: {
    group: 'correctness',
    tier: 'SUGGESTION',
    certain: false,
    title: 'Component is defined inside another component',
    why: 'Each render makes a new component type, so its state and focus are lost.',
    how: 'Move it to the top level and pass it props.',
    weigh: weighNestedComponent,
  },
  useAltText: {
    ...barrier(
      'Image has no text alternative',
      'A screen reader skips it or reads out its file name.',
      'Add `alt` that says what it shows, or alt="" if it is decoration.',
    ),
    // A screen reader falls back on the title, and spread props may hold an `alt`.
    weigh: ({ code }) => (/\stitle=|\{\s*\.\.\./.test(code) ? NIT : {}),
  },
  useKeyWithClickEvents: {
    ...barrier(
      'Clickable element cannot be used from the keyboard',
      'People without a mouse can neither reach it nor activate it.',
      'Use a <button>, or add a role, tabIndex and a key handler.',
    ),
    // Another control may do the same.
    certain: false,
    weigh: weighClick,
  },
  useValidAriaProps: barrier(
    'Unknown ARIA attribute',
    'Assistive technology ignores it.',
    'Correct its spelling or remove it.',
  ),
  useValidAriaRole: {
    ...barrier(
      'Unknown ARIA role',
      'Assistive technology cannot tell what the element is.',
      'Use a role that WAI-ARIA defines, or a native element.',
    ),
    // A component's `role` is a prop like any other.
    weigh: ({ around }) =>
      /^<[a-z][\w-]*\s/.test(around('jsx_opening_element', 'jsx_self_closing_element')?.text() ?? '') ? {} : null,
  },
  useAriaPropsForRole: barrier(
    'ARIA role lacks a required attribute',
    'A screen reader cannot announce the state of the control.',
    'Add the attribute that the role needs, such as aria-checked, or use a native control.',
  ),
  useIframeTitle: barrier(
    'Frame has no title',
    'A screen reader cannot say what the frame holds.',
    'Add a `title` that describes it.',
  ),
  noPositiveTabindex: barrier(
    'Positive tabIndex breaks the focus order',
    'The keyboard jumps here before everything else on the page.',
    'Use 0, and put the elements in the order that you want.',
  ),
  noDangerouslySetInnerHtml: {
    group: 'security',
    tier: 'BLOCKER',
    certain: false,
    needsContext: true,
    title: 'Text is rendered as raw HTML, which allows XSS',
    why: "Whoever can influence the text can run script in other people's sessions.",
    how: 'Render it as text, or sanitise it first with a library such as DOMPurify.',
    widenTo: 'jsx_attribute',
    weigh: weighRawHtml,
  },
  noGlobalEval: {
    group: 'security',
    tier: 'BLOCKER',
    certain: false,
    needsContext: true,
    title: 'eval runs text as code',
    why: 'Whoever controls the text can run any script here.',
    how: 'Use JSON.parse, or look the action up in a table.',
    weigh: weighEval,
  },
  noExplicitAny: {
    group: 'suspicious',
    tier: 'NIT',
    certain: true,
    title: '`any` turns off type checking',
    why: 'Mistakes in the use of this value reach run time unnoticed.',
    how: 'Write the real type, or use `unknown` and narrow it.',
  },
  noUnreachable: {
    group: 'correctness',
    tier: 'SUGGESTION',
    certain: true,
    needsContext: true,
    title: 'Code can never run',
    why: 'Every path leaves before it, so whatever it was meant to do is not done.',
    how: 'Move it before the exit, or remove it.',
    weigh: ({ code }) => (/^(break|return);?$/.test(code) ? null : {}),
  },
  noUnsafeFinally: {
    group: 'correctness',
    tier: 'SUGGESTION',
    certain: true,
    title: 'Leaving a finally block discards the outcome',
    why: 'It overrides whatever the try block returned or threw.',
    how: 'Move the statement out of `finally`.',
  },
  noConstAssign: {
    group: 'correctness',
    tier: 'BLOCKER',
    certain: true,
    title: 'Constant is assigned again',
    why: 'The assignment throws a TypeError.',
    how: 'Declare it with `let`, or use a new name.',
  },
  noUnsafeOptionalChaining: {
    group: 'correctness',
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'Optional chain is used where undefined throws',
    why: 'When the chain stops short, the code around it throws a TypeError.',
    how: 'Give a fallback with `??`, or test the value first.',
    weigh: weighOptionalChain,
  },
  useIsNan: {
    group: 'correctness',
    tier: 'BLOCKER',
    certain: true,
    title: 'Comparison with NaN always gives the same answer',
    why: 'NaN equals nothing, not even itself, so invalid numbers pass unnoticed.',
    how: 'Use Number.isNaN.',
    fixable: true,
  },
  useValidTypeof: {
    group: 'correctness',
    tier: 'BLOCKER',
    certain: true,
    title: 'typeof is compared with a value that it never gives',
    why: 'The test has the same result for every input.',
    how: 'Compare with a real type name in quotes; for arrays use Array.isArray.',
  },
  noDuplicateCase: {
    group: 'suspicious',
    tier: 'SUGGESTION',
    certain: true,
    title: 'switch repeats a case',
    why: 'The second one never runs.',
    how: 'Correct or remove its label.',
  },
  noDuplicateObjectKeys: {
    group: 'suspicious',
    tier: 'SUGGESTION',
    certain: true,
    title: 'Object repeats a key',
    why: 'The later entry silently replaces this one.',
    how: 'Correct or remove one of the keys.',
    weigh: weighRepeatedKey,
  },
  noAsyncPromiseExecutor: {
    group: 'suspicious',
    tier: 'SUGGESTION',
    certain: false,
    title: 'Promise executor is async',
    why: 'An error thrown inside it is lost, and the promise never settles.',
    how: 'Use the async function itself, without `new Promise`.',
    weigh: weighAsyncExecutor,
  },
}
