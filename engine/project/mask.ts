import { memoize } from 'es-toolkit'

/** Stands for each character of a string literal, and starts each further line of one. */
export const STRING = '\u0001'

const among = (names: string) => new Set(names.split(','))
const HASH_COMMENTS = among(
  'python,cython,starlark,ruby,shell,perl,r,julia,elixir,crystal,nim,yaml,toml,makefile,dockerfile,cmake,powershell,hcl',
)
const DASH_COMMENTS = among('sql,plsql,plpgsql,tsql,lua,haskell,elm')
export const SCRIPTS = among('javascript,jsx,typescript,tsx,vue,svelte,astro')
/** Here a single quote holds one character, or opens nothing: Rust's `'a`. */
const CHARACTER_QUOTES = among('rust,swift,haskell,ocaml,scala,clojure')

const BLOCK_COMMENT = /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/
const REGEX_LITERAL =
  /(?<=(?:[(,=:!&|?]|return|=>)\s{0,12})\/(?![*/>])(?:\\.|\[(?:\\.|[^\]\\\n]){0,80}\]|[^/\\\n[]){1,300}\//
/** In a fragment, quotes that end a sentence, or stand alone after one, close a string that began out of sight. */
const STRAY_CLOSER = /(?<=(?:\w{3}|\.)(?:\n[ \t]{1,40})?)(?<!(?:return|^[ \t]*#.{0,200})\s{0,41})"""$/
const TRIPLE_QUOTED = /"""[\s\S]*?(?:"""|(?![\s\S]))|'''[\s\S]*?(?:'''|(?![\s\S]))/
const HEREDOC = /<<[~-]?(?<quote>['"]?)(?<tag>[A-Z_]{2,30})\k<quote>[\s\S]*?(?:^[ \t]*\k<tag>$|(?![\s\S]))/

function commentsOf(language: string): RegExp[] {
  if (language === 'python') return [/#.*/]
  if (HASH_COMMENTS.has(language)) return [/(?<!\S)#.*/]
  if (DASH_COMMENTS.has(language)) return [/--.*/, BLOCK_COMMENT]
  return [/(?<![:\\])\/\/.*/, BLOCK_COMMENT, ...(language === 'php' ? [/#(?!\[).*/] : [])]
}

function stringsOf(language: string): RegExp[] {
  const double = /"(?:\\.|[^"\\\n])*"?/
  // An apostrophe in JSX text follows a letter, as does the quote of Python's f'…'.
  const single = /(?<!\w\w|[^\WfrbuFRBU])'(?:\\.|[^'\\\n])*'?/
  if (SCRIPTS.has(language)) return [double, single, /`(?:\\[\s\S]|[^`\\])*`?/, REGEX_LITERAL]
  if (language === 'go') return [double, single, /`[^`]*`?/]
  return [
    ...(language === 'python' ? [new RegExp(`(?=""")${STRAY_CLOSER.source}`)] : []),
    ...(['ruby', 'shell', 'php', 'perl'].includes(language) ? [HEREDOC] : [TRIPLE_QUOTED]),
    double,
    CHARACTER_QUOTES.has(language) ? /'(?:\\.|[^'\\\n])'/ : single,
  ]
}

const either = (patterns: readonly RegExp[]) => patterns.map(({ source }) => source).join('|')
const tokensOf = memoize(
  (language: string) => new RegExp(`(${either(commentsOf(language))})|${either(stringsOf(language))}`, 'gm'),
)
const blank = (text: string) => text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length))

/** Takes LF line ends, and leaves all else at its line and column. */
export const withoutComments = (text: string, language: string): string =>
  text.replace(tokensOf(language), (token, comment?: string) => (comment ? blank(token) : token))

/** As `withoutComments`, and with strings overwritten by `STRING`. */
export const bareCode = (text: string, language: string): string =>
  text.replace(tokensOf(language), (token, comment?: string) =>
    comment ? blank(token) : token.replace(/[^\n]+/g, (line) => STRING.repeat(line.length)),
  )
