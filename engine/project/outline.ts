import { toLf } from '../../shared/lines'
import type { LineRange, SourceFile } from '../../shared/source'
import { declaredAt } from './headers'
import { bareCode, STRING } from './mask'

interface Declaration extends LineRange {
  readonly name: string
  /** The line that names it, below any decorators and comments. */
  readonly header: number
}

/** At a block's own indentation, these lines still belong to it. */
const CONTINUES = /^(?:[)\]{}>]|(?:end|rescue|ensure|else|where|throws)\b(?! *[=.(,])|(?:public|private|protected):)/
const DECORATOR = /^(?:@[\w.]+ *(?:\(|$|@)|#\[|\[[A-Z].*\]$|template *<)/
/** Preprocessor lines and labels stand at the margin, whatever they are inside. */
const OUT_OF_LINE = /^#(?!\[) *(?:if|el|endif|define|undef|pragma|region|endregion)/

/** Blocks are read from indentation, which needs no grammar and holds in a fragment whose brackets do not match. */
export function declarationsOf({ text, language }: Pick<SourceFile, 'text' | 'language'>): Declaration[] {
  const source = toLf(text)
  const written = source.split('\n')
  const lines = bareCode(source, language).split('\n')
  const found: Declaration[] = []
  const open: { indent: number; declaration: Declaration }[] = []
  let lastCode = 0
  /** The comments and decorators just above. `indent` is that of a decorator, whose arguments may span lines. */
  let lead: { line: number; indent?: number } | undefined

  const closeFrom = (indent: number) => {
    for (let top = open.at(-1); top && top.indent >= indent; top = open.at(-1)) {
      top.declaration.endLine = lastCode
      open.pop()
    }
  }

  for (const [index, line] of lines.entries()) {
    const code = line.trim()
    if (!code) {
      if (written[index]?.trim()) lead ??= { line: index + 1 }
      else if (lead?.indent === undefined) lead = undefined
      continue
    }
    if (OUT_OF_LINE.test(code) || (language === 'go' && /^\w+:$/.test(line))) continue
    const indent = line.search(/\S/)
    const continues = CONTINUES.test(code)
    const inDecorator = lead?.indent !== undefined && (indent > lead.indent || continues)
    if (!line.startsWith(STRING) && !inDecorator) {
      closeFrom(continues ? indent + 1 : indent)
      const name = declaredAt(lines, index, language)
      if (name !== undefined) {
        const declaration = { name, header: index + 1, line: lead?.line ?? index + 1, endLine: index + 1 }
        found.push(declaration)
        open.push({ indent, declaration })
      }
      lead = name === undefined && DECORATOR.test(code) ? { line: lead?.line ?? index + 1, indent } : undefined
    }
    lastCode = index + 1
  }
  closeFrom(0)
  return found
}

function sectionsOf(text: string): LineRange[] {
  const lines = toLf(text).split('\n')
  const sections: LineRange[] = []
  const open: { level: number; section: LineRange }[] = []
  let lastText = 0
  let fence = lines[0] === '---' && lines.includes('---', 1) ? '---' : ''

  const closeFrom = (level: number) => {
    for (let top = open.at(-1); top && top.level >= level; top = open.at(-1)) {
      top.section.endLine = lastText
      open.pop()
    }
  }

  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue
    if (fence) {
      if (index > 0 && line.trim().startsWith(fence) && /^[-`~]+$/.test(line.trim())) fence = ''
    } else {
      fence = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line.slice(0, 200))?.[1] ?? ''
      const underline = /^[\p{L}\p{N}]/u.test(line) ? /^(={3,}|-{3,}) *$/.exec(lines[index + 1] ?? '')?.[1] : undefined
      const level = underline ? (underline.startsWith('=') ? 1 : 2) : /^ {0,3}(#{1,6})\s/.exec(line)?.[1]?.length
      if (level) {
        closeFrom(level)
        const section = { line: index + 1, endLine: index + 1 }
        sections.push(section)
        open.push({ level, section })
      }
    }
    lastText = index + 1
  }
  closeFrom(0)
  return sections
}

/** Functions, methods and types, or a document's sections, nested ones included: by start, and outer first. */
export const outlineOf = (file: Pick<SourceFile, 'text' | 'language' | 'kind'>): LineRange[] =>
  file.kind === 'prose' ? sectionsOf(file.text) : declarationsOf(file).map(({ line, endLine }) => ({ line, endLine }))
