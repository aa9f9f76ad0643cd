import { basename } from 'node:path'
import type { Defect, Subject } from '../analysis'
import { looksLikeTemplate } from '../rule'
import type { Reading } from './workspace'

const AS_FUNCTION = { before: 'async function Fragment() {\n', after: '\n}' }
const AS_CLASS = { before: 'class Fragment extends Object {\n', after: '\n}' }

/** Other JSON is often read by tools that allow comments and trailing commas. */
const STRICT_JSON = /^(package|package-lock|composer)\.json$/

/** The ways in which the text could be valid, the likeliest first. */
export function readingsOf({ path, language, whole }: Subject): [Reading, ...Reading[]] {
  if (language === 'css') return [{ path: 'subject.css' }]
  if (language.startsWith('json'))
    return [{ path: STRICT_JSON.test(basename(path)) ? 'subject.json' : 'tsconfig.json' }]
  const own =
    language === 'javascript'
      ? 'jsx'
      : language === 'tsx'
        ? 'tsx'
        : /\.d\.([\w-]+\.)?[cm]?ts$/.test(path)
          ? 'd.ts'
          : 'ts'
  const first = { path: `subject.${own}` }
  // A .js file may be a script outside strict mode, a CommonJS module that returns early, or carry Flow's types.
  const scripts = [{ path: 'subject.cjs' }, { path: 'subject.cjs', ...AS_FUNCTION }, { path: 'subject.tsx' }]
  if (whole) return own === 'jsx' ? [first, ...scripts] : [first]
  const other = { path: own === 'tsx' ? 'subject.ts' : 'subject.tsx' }
  return [first, other, { ...first, ...AS_FUNCTION }, { ...first, ...AS_CLASS }, ...scripts]
}

/** Flow, preprocessor lines, import assertions, and proposals that only Babel compiles. */
const OTHER_DIALECT =
  /@(no)?flow\b|^import typeof |^[ \t]*#(if|ifdef|include)\b|\s\|>\s|[\s(=]::\w|^export \w+ from |['"] assert \{/m
/** JSON Lines saved as .json, and Python's spelling of numbers that JSON lacks. */
const LOOSE_JSON = /^[{[].*[}\]]\r?\n[{[]|[:,[]\s*-?(NaN|Infinity)\b/

/** Whether an error from the parser means that the file is broken. */
export function isRealError({ path, text, language, whole }: Subject, error: Defect): boolean {
  if (!whole || !text.trim() || looksLikeTemplate(text, error)) return false
  if (language.startsWith('json')) return /\.jsonc?$/i.test(path) && !LOOSE_JSON.test(text)
  // CSS is left out, as PostCSS plugins add syntax of their own. Qt keeps its XML translations in .ts files.
  return /\.[cm]?[jt]sx?$/i.test(path) && !OTHER_DIALECT.test(text) && !/^(<\?xml|---\r?\n)/.test(text)
}
