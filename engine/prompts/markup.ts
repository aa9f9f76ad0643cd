import { toLf } from '../../shared/lines'

/** The fence is longer than any run of backticks in the text, so the text cannot close it. */
export function fenced(text: string, label = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${label}\n${toLf(text).replace(/\n$/, '')}\n${fence}`
}

export const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join('\n')

/** Joins the parts that are there. */
export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n')
