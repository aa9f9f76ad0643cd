/** Where code is, pasted in place of the code. */
export type PastedPlace =
  { readonly kind: 'paths'; readonly paths: readonly string[] } | { readonly kind: 'url'; readonly url: string }

const LONGEST = 20_000
const URL_ALONE = /^(?:(?:https?|ssh|git):\/\/|git@[\w.-]+:|www\.)\S+$/i
/** It may hold spaces, unless what follows one is an option or another path, as in a command. */
const ROOTED = /^(?:file:\/\/|~|[A-Z]:)?[/\\](?![/*\s])(?!.* [-/~.$])[^;=|<>{}"`*$]*$/
const RELATIVE = /^[\p{L}\d_.@-]+(?:\/[\p{L}\d_.@+[\]-]*)+$/u
const FILE_NAME =
  /^[\p{L}\d_.-]+\.(?:py|ipynb|[cm]?[jt]sx?|swift|go|rs|java|kt|cs|c|cc|cpp|h|rb|php|sql|sh|ya?ml|html|css|json|md|txt|pdf|docx|diff|patch)$/u

/** Finder quotes a path that it copies, and a terminal escapes one that is dropped on it. */
const unquoted = (line: string): string => /^(['"])(.+)\1$/.exec(line)?.[2] ?? line.replace(/\\([ ()&'])/g, '$1')

/** Null unless the text is one address, or a path on every line. */
export function pastedPlace(text: string): PastedPlace | null {
  if (text.length > LONGEST) return null
  const lines = text.split(/[\r\n]+/).flatMap((line) => (line.trim() ? [unquoted(line.trim())] : []))
  const [first] = lines
  if (!first) return null
  if (lines.every((line) => URL_ALONE.test(line))) return { kind: 'url', url: first }
  const isPath = (line: string) => [ROOTED, RELATIVE, FILE_NAME].some((form) => form.test(line))
  return lines.every(isPath) ? { kind: 'paths', paths: lines } : null
}

/** As many as a dialog can show in full. */
const MOST_TO_OPEN = 10

/** The pasted paths, if all can be found without a current folder, which a window does not have. */
export function fullPathsIn(text: string): readonly string[] {
  const place = pastedPlace(text)
  const paths = place?.kind === 'paths' && place.paths.length <= MOST_TO_OPEN ? place.paths : []
  return paths.every((path) => /^(?:file:\/\/|~)?\//.test(path)) ? paths : []
}
