import { groupBy, partition } from 'es-toolkit'
import { fateOf, isCounted } from '../../shared/fate'
import { byTier, type Finding, Tier } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import { byId, type ReviewState } from '../../shared/state'
import { columnOf } from '../board/columns'

export interface Outline {
  /** Those with the worst findings first, each with its findings from top to bottom. */
  readonly files: readonly { readonly path: string; readonly findings: readonly Finding[] }[]
  /** What does not count against the submitted code, by what became of it. */
  readonly folds: readonly { readonly name: string; readonly findings: readonly Finding[] }[]
}

export type Entry = { readonly key: string } & (
  | { readonly kind: 'file'; readonly path: string; readonly total: number }
  | { readonly kind: 'fold'; readonly name: string; readonly total: number; readonly isOpen: boolean }
  | { readonly kind: 'finding'; readonly finding: Finding; readonly isFolded: boolean }
)

/** Those still on their way to the skeptics may yet count. */
const isListed = (finding: Finding) => isCounted(finding) || ['found', 'merged', 'verifying'].includes(fateOf(finding))
const rankOf = (findings: readonly Finding[]) =>
  findings.reduce((worst, { tier }) => Math.min(worst, Tier.options.indexOf(tier)), Tier.options.length)

export function outlineOf(findings: ReviewState['findings'], files: readonly SourceFile[]): Outline {
  const sorted = Object.values(findings)
    .filter(({ standing }) => standing.kind !== 'duplicate')
    .sort((a, b) => (a.lines?.line ?? 0) - (b.lines?.line ?? 0) || byTier(a, b) || byId(a, b))
  const [open, folded] = partition(sorted, isListed)
  const byPath = new Map<string, Finding[]>(files.map(({ path }) => [path, []]))
  for (const finding of open) byPath.get(finding.file)?.push(finding) ?? byPath.set(finding.file, [finding])
  return {
    files: [...byPath]
      .map(([path, findings]) => ({ path, findings }))
      .sort((a, b) => rankOf(a.findings) - rankOf(b.findings)),
    folds: Object.entries(groupBy(folded, columnOf))
      .map(([name, findings]) => ({ name, findings }))
      .sort((a, b) => a.name.localeCompare(b.name)),
  }
}

/** The list as it is drawn. A closed fold still shows the selected finding. */
export function entriesOf({ files, folds }: Outline, opened: readonly string[], selected?: string): Entry[] {
  const listed = (findings: readonly Finding[], isFolded: boolean) =>
    findings.map((finding): Entry => ({ kind: 'finding', key: `finding ${finding.id}`, finding, isFolded }))
  return [
    ...files.flatMap(({ path, findings }): Entry[] => [
      { kind: 'file', key: `file ${path}`, path, total: findings.length },
      ...listed(findings, false),
    ]),
    ...folds.flatMap(({ name, findings }): Entry[] => {
      const isOpen = opened.includes(name)
      return [
        { kind: 'fold', key: `fold ${name}`, name, total: findings.length, isOpen },
        ...listed(isOpen ? findings : findings.filter(({ id }) => id === selected), true),
      ]
    }),
  ]
}
