import type { Advice, Defect, RuleMatch } from './analysis'

export interface Rule<Site> extends Advice {
  /** The analyser's own fix mends the mistake and changes nothing else. */
  readonly fixable?: boolean
  /** What the code around a match changes about the advice; null if it shows the match to be harmless. */
  readonly weigh?: (site: Site) => Partial<Omit<Rule<Site>, 'weigh'>> | null
}

/** For a match that is true, but seldom does harm as it stands. */
export const NIT = { tier: 'NIT' } as const

/** For a match whose own code shows outside data arriving, which no other file can make harmless. */
export const IN_SIGHT = { needsContext: false } as const

export const tierInProject = ({ needsContext, tier }: Advice): Advice['tier'] => (needsContext ? 'NIT' : tier)

export function adviceAt<Site>({ weigh, ...rule }: Rule<Site>, site: Site): Omit<Rule<Site>, 'weigh'> | null {
  const changes = weigh ? weigh(site) : {}
  return changes && { ...rule, ...changes }
}

/** Jinja, Handlebars, ERB and the like: such a file is code only once it is filled in. */
const TEMPLATE_STATEMENT = /\{%[-+]?\s*[a-z]+\b[^\n]*%\}|\{\{\s*(#\w|cookiecutter\.)|<%[=-]? |^\s*<(style|script)\b/
const PLACEHOLDER = /(?<![=$])\{\{-?\s*[\w.]+\s*(\|[^{}]*)?\}\}|@[A-Z_]{2,}@|(?<![`\w])\$\{?[A-Z_]{2,}\b/

export function looksLikeTemplate(text: string, { span }: Defect): boolean {
  return TEMPLATE_STATEMENT.test(text) || PLACEHOLDER.test(text.slice(Math.max(0, span.from - 40), span.to + 40))
}

/** For a file's first error alone: the later ones mostly follow from it. */
export const syntaxMatch = (analyser: string, { message, span }: Defect): RuleMatch => ({
  rule: `${analyser}/syntax`,
  tier: 'BLOCKER',
  certain: true,
  title: `Syntax error: ${message}`,
  why: 'The file cannot be parsed, so nothing in it can be loaded or run.',
  how: 'Correct the syntax here. The cause may be an unclosed bracket or quote just before this place.',
  span,
  fix: null,
})
