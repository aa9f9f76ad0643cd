const SEARCHED = 20_000
const LONGEST = 60

const NAME = String.raw`([\p{L}_$][\p{L}\p{N}_$]*)`
const MODIFIERS = String.raw`(?:(?:@\w+|export|default|declare|public|private|fileprivate|internal|protected|open|final|static|abstract|sealed|data|override|suspend|async|unsafe|pub(?:\(\w+\))?) )*`

/** The name is the first group. What follows it tells a declaration from a sentence that starts with "class". */
const DECLARATIONS = [
  String.raw`^[ \t]*${MODIFIERS}(?:def|func|fun|fn|function\*?) (?:\([^)\n]{0,80}\) )?(?:self\.)?${NAME} ?(?:[(<[]|$)`,
  String.raw`^[ \t]*${MODIFIERS}(?:class|struct|enum|interface|protocol|actor|extension|trait|impl|module|object|record|type) ${NAME} ?(?:[:({<=]|(?:extends|implements|struct|interface|for)\b|$)`,
  String.raw`^(?:export )?const ${NAME}(?::[^=\n]{1,80})? ?= ?(?:async )?(?:function\b|\w+ =>|\([^)\n]{0,200}\)[^=\n]{0,80}=>)`,
  `^@(?:interface|implementation) ${NAME}`,
  `^(?:CREATE|create) (?:[A-Za-z]+ ){0,2}(?:TABLE|VIEW|FUNCTION|table|view|function) (?:IF NOT EXISTS |if not exists )?${NAME}`,
  String.raw`^(?!else |return |new |await )(?:[\w:<>*&[\]]{1,40} ){1,4}\*?${NAME}\([^;()\n]{0,200}\)\s?\{`,
].map((source) => new RegExp(source, 'mu'))

const HEADING = /^#{1,6} +(\S.*)/m

function firstDeclaration(text: string): string | undefined {
  const found = DECLARATIONS.flatMap((pattern) => {
    const match = pattern.exec(text)
    return match ? [match] : []
  })
  return found.sort((a, b) => a.index - b.index)[0]?.[1]
}

function firstLine(text = ''): string | undefined {
  const line = text.split('\n').find((line) => /[\p{L}\p{N}]/u.test(line))
  const letters = [...(line ?? '').replace(/[\s\p{Cc}]+/gu, ' ').trim()]
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST).join('').trimEnd()}…` : letters.join('') || undefined
}

/** `kind` is null while the text is unread, and so unmasked: no whole line of it is quoted then. */
export function titleOfPaste(whole: string, kind: 'code' | 'prose' | null, task?: string): string {
  const text = whole.slice(0, SEARCHED)
  const held = kind === 'prose' ? HEADING.exec(text)?.[1] : firstDeclaration(text)
  return firstLine(held) ?? firstLine(task) ?? firstLine(kind ? text : '') ?? 'Pasted code'
}
