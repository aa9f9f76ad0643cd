import { posix } from 'node:path'
import { sortBy, uniqBy } from 'es-toolkit'
import type { Recall } from '../../shared/recall'
import type { Plan } from '../../shared/source'
import type { ReviewState } from '../../shared/state'
import { addressesReviewer } from '../stages/material/addressing'
import { MOST_REMARKS } from '../stages/review/prompt'
import { earlierFindings, successorsOf } from '../triage/compare'
import type { Dismissals } from '../triage/dismissals'

/** Null if there is nothing to take over. */
export async function recall(
  plan: Plan,
  before: ReviewState | null,
  usesCache: boolean,
  dismissals?: Dismissals,
): Promise<Recall | null> {
  const remarks = await remarksFor(plan, usesCache ? before : null, dismissals)
  if (before) return { previous: before.id, findings: earlierFindings(before, plan), remarks }
  return remarks.length > 0 ? { findings: [], remarks } : null
}

/**
 * For each file, the few dismissals that are nearest to it. A file that has not changed keeps those that it had, or one
 * new dismissal would change every prompt, and the cache would answer none.
 */
async function remarksFor(plan: Plan, before: ReviewState | null, dismissals?: Dismissals): Promise<Recall['remarks']> {
  // Dismissals that cannot be read are reported when findings are held against them.
  const own = await dismissals?.inProjectOf(plan).catch(() => [])
  const all = [...(plan.project.dismissals ?? []), ...(own ?? [])]
  const usable = uniqBy(
    all.filter(({ title, reason, rule }) => reason && !rule && !addressesReviewer(`${title}\n${reason}`)),
    ({ title }) => title,
  )
  const keyOf = ({ title, reason }: { title: string; reason: string }) => JSON.stringify([title, reason])
  const unchanged = new Set(
    [...successorsOf(before?.plan ?? null, plan).values()].flatMap(([was, now]) =>
      was.text === now?.text ? now.path : [],
    ),
  )
  const had = new Map(before?.recall?.remarks.map((remark) => [keyOf(remark), new Set(remark.files)]))
  const filesOf = new Map(usable.map((one) => [one, [] as string[]]))
  for (const { path } of plan.files) {
    const chosen = unchanged.has(path)
      ? usable.filter((one) => had.get(keyOf(one))?.has(path))
      : sortBy(usable, [({ file }) => distance(file, path)]).slice(0, MOST_REMARKS)
    for (const one of chosen) filesOf.get(one)?.push(path)
  }
  return [...filesOf].flatMap(([{ title, reason }, files]) => (files.length > 0 ? { title, reason, files } : []))
}

/** The same name, then the same kind of file, then the rest. */
const distance = (a: string, b: string): number =>
  Number(posix.basename(a) !== posix.basename(b)) + Number(posix.extname(a) !== posix.extname(b))
