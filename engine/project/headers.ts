import { SCRIPTS } from './mask'

/** A header is told from its start, which keeps the work on any one line bounded. */
const LONGEST_LINE = 300
const LONGEST_SIGNATURE = 30

const MODIFIERS =
  /^(?:(?:@[\w.]+(?:\([^)]*\))?|(?:export|default|declare|public|private|protected|internal|fileprivate|open|final|static|abstract|sealed|override|async|pub|unsafe|extern|inline|suspend|data|partial|mutating|nonmutating|nonisolated|convenience|required|indirect|lazy|local|readonly|typedef|(?:class|enum|const)(?= (?:func|var|class|enum|fn)\b))(?:\(\w+\))?) +)*/
const NAME = '([\\p{L}_$][\\p{L}\\p{N}_$]*)'
const pattern = (source: string) => new RegExp(source.replaceAll('NAME', NAME), 'u')

const KEYWORD = pattern(
  '^(?:defp?|defmodule|func|fun|fn|function\\*?|sub|class|struct|enum|union|interface|protocol|extension|actor|trait|impl|module|namespace|object|record|contract|type|typealias)' +
    '(?:<[^>]*>)? +(?:\\([^)]*\\) +(?=\\w+[([]))?(?:\\w+\\.)*(?!(?:in|is|as|if|and|or)\\b)NAME',
)
const UNNAMED = /^(function\b|def(?= [^\w\s=])|def(?= ==)|func(?= [^\w\s(]))/
const SWIFT_MEMBER = /^(?:(init|deinit|subscript)\b[?!]? *[(<{]|var (\w+) *:[^=]*\{)/
const ASSIGNED = pattern('^(?:(?:const|let|var) +)?(?:[\\w$]+\\.)*#?NAME *(?::[^=]*)?[=:] *(?:async\\b *)?(.*)')
const WRAPPER = /^(?:React\.)?(?:memo|forwardRef|useCallback)\b/
const TEST_BLOCK = /^(describe|context|it|test)\b[\w.]*[( ].*(?:=> *\{|\) *\{| do)$/
const METHOD = pattern('^(?:[\\w<>[\\],.?*&:~ ]*[ *&:~])?#?NAME *(?:<[^()]*>)? ?\\(')
const OBJECTIVE_C_METHOD = /^[-+] *\([^)]*\) *(\w+)[^;]*$/
const STATEMENT =
  /^(?:if|else|for|foreach|while|do|switch|case|catch|try|return|throw|new|await|yield|with|using|lock|synchronized(?= ?\())\b/

/** These mark every function with a keyword, so `name(…) {` is a call. */
const KEYWORD_LANGUAGES = new Set(['python', 'ruby', 'swift', 'go', 'rust', 'kotlin', 'scala', 'lua', 'elixir'])

/** What follows the bracket that closes the first `(`, which may be some lines down. */
function afterParameters(first: string, lines: readonly string[], index: number): string {
  let depth = 0
  for (let at = index; at < Math.min(lines.length, index + LONGEST_SIGNATURE); at++) {
    const line = at === index ? first : (lines[at] ?? '').slice(0, LONGEST_LINE)
    for (let column = 0; column < line.length; column++) {
      if (line[column] === '(') depth++
      if (line[column] !== ')' || --depth > 0) continue
      const next = /^\s*\{/.test(lines[at + 1] ?? '') ? '{' : ''
      return `${line.slice(column + 1)}${next}`.trim()
    }
  }
  return ''
}

function assignedFunction(line: string, lines: readonly string[], index: number): string | undefined {
  const [, name, value = ''] = ASSIGNED.exec(line) ?? []
  if (!name) return undefined
  if (/^(function\b|class\b|[\w$]+ *=>)/.test(value) || WRAPPER.test(value)) return name
  return /^(<[^()]*>)?\(/.test(value) && /^(:.*)?=>/.test(afterParameters(value, lines, index)) ? name : undefined
}

/** The name of the function or type that starts at a line of `bareCode`, if one does. */
export function declaredAt(lines: readonly string[], index: number, language: string): string | undefined {
  const line = (lines[index] ?? '').trim().slice(0, LONGEST_LINE).replace(/\s+/g, ' ').replace(MODIFIERS, '')
  const named = KEYWORD.exec(line) ?? UNNAMED.exec(line)
  if (named) return named[1]
  if (language === 'swift') return SWIFT_MEMBER.exec(line)?.slice(1).find(Boolean)
  if (language === 'objective-c' && OBJECTIVE_C_METHOD.test(line)) return OBJECTIVE_C_METHOD.exec(line)?.[1]
  if (TEST_BLOCK.test(line)) return ''
  if (KEYWORD_LANGUAGES.has(language) || STATEMENT.test(line)) return undefined
  const assigned = SCRIPTS.has(language) ? assignedFunction(line, lines, index) : undefined
  const method = assigned || !line.includes('(') ? undefined : METHOD.exec(line)?.[1]
  return method && /^(?::.*|[\w ,.]*)\{/.test(afterParameters(line, lines, index)) ? method : assigned
}
