import { countBy, memoize, sortBy, sumBy } from 'es-toolkit'
import type { ProjectContext, SourceFile } from '../../../shared/source'
import { termsOf } from '../../triage/wording'
import { linesAtStake } from '../../workspace/changed-lines'

type Rules = ProjectContext['rules'][number]

/** Longer sections are cut at a line, and each part keeps the heading. */
const SECTION_CHARACTERS = 1000
/** A rules file also describes the project, and it is the rules that a change can break. */
const DEMAND = /\b(must|never|always|do not|don't|avoid|prefer|should|forbidden|required?)\b/gi
const MOST_DEMANDS = 4
/** A section that names a file's folder or language is about it, whatever its lines say. */
const PATH_WEIGHT = 3

const sectionsOf = memoize(
  (rules: Rules) => {
    const texts: string[] = []
    let [heading, isFenced] = ['', false]
    for (const line of rules.text.split('\n')) {
      const isHeading = !isFenced && /^#{1,6} /.test(line)
      if (isHeading) heading = line
      const last = texts.at(-1)
      if (last === undefined || isHeading) texts.push(line)
      else if (last.length + line.length > SECTION_CHARACTERS) texts.push(`${heading}\n${line}`.trimStart())
      else texts[texts.length - 1] = `${last}\n${line}`
      if (/^\s*(```|~~~)/.test(line)) isFenced = !isFenced
    }
    return texts.map((text) => ({ rules, text, terms: termsOf(text) }))
  },
  { cache: new WeakMap() as Map<Rules, { rules: Rules; text: string; terms: Set<string> }[]> },
)

/** The rules for these files. If they are longer than `characters`, the sections that bear on the files most. */
export function rulesFor(files: readonly SourceFile[], all: readonly Rules[], characters: number): Rules[] {
  const applying = all.filter(({ folder, files: only }) =>
    files.some(({ path }) => only?.includes(path) ?? (!folder || path.startsWith(`${folder}/`))),
  )
  if (sumBy(applying, ({ text }) => text.length) <= characters) return applying

  const sections = applying.flatMap(sectionsOf)
  const sectionsWith = countBy(
    sections.flatMap(({ terms }) => [...terms]),
    (term) => `:${term}`,
  )
  const inPaths = termsOf(files.map(({ path, language }) => `${path} ${language}`).join(' '))
  const inLines = termsOf(files.flatMap(linesAtStake).join(' '))
  const weightOf = (term: string) =>
    (inPaths.has(term) ? PATH_WEIGHT : Number(inLines.has(term))) *
    Math.log(1 + sections.length / (sectionsWith[`:${term}`] ?? 1))
  const bearing = ({ text, terms }: (typeof sections)[number]) =>
    ((1 + sumBy([...terms], weightOf)) / Math.sqrt(10 + terms.size)) *
    (1 + Math.min(MOST_DEMANDS, text.match(DEMAND)?.length ?? 0) / 4)

  let room = characters
  const kept = sortBy(
    sections.map((section) => ({ section, rank: -bearing(section) })),
    ['rank'],
  ).flatMap(({ section }) => {
    if (section.text.length >= room) return []
    room -= section.text.length + 1
    return section
  })
  return applying.flatMap((rules) => {
    const own = sectionsOf(rules).filter((section) => kept.includes(section))
    return own.length > 0 ? { ...rules, text: own.map(({ text }) => text).join('\n') } : []
  })
}
