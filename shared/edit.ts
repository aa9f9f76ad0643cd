import { z } from 'zod'

/** Replaces `from` up to, but not including, `to`: UTF-16 offsets. */
export const Splice = z.object({ from: z.int(), to: z.int(), insert: z.string() })
export type Splice = z.infer<typeof Splice>

/**
 * Changes to one file that are accepted together, and with the edits of other files for the same findings.
 * Offsets count in the text as submitted, whichever pass made the
 * edit, and two edits share an identical splice or do not overlap, so any subset of them can be applied.
 */
export const Edit = z.object({
  id: z.string(),
  pass: z.int(),
  file: z.string(),
  /** The findings that it fixes. */
  findings: z.array(z.string()),
  splices: z.array(Splice),
  /** The gates that it passed, in words. */
  checks: z.array(z.string()),
})
export type Edit = z.infer<typeof Edit>

/** Why an edit was not accepted. */
export interface Rejection {
  readonly gate: string
  readonly reason: string
}

/** `some` of the edits, and all that go with them: a fix, its callers and its test are one. In the order of `all`. */
export function withCompanions(some: readonly Edit[], all: readonly Edit[]): Edit[] {
  const findings = new Set(some.flatMap((edit) => edit.findings))
  const found = all.filter((edit) => edit.findings.some((id) => findings.has(id)))
  return found.every((edit) => edit.findings.every((id) => findings.has(id))) ? found : withCompanions(found, all)
}

export const isSameSplice = (a: Splice, b: Splice): boolean =>
  a.from === b.from && a.to === b.to && a.insert === b.insert

/** Whether they are for the same finding, or change the same text. */
export const areRivals = (a: Edit, b: Edit): boolean =>
  a.findings.some((id) => b.findings.includes(id)) ||
  (a.file === b.file &&
    a.splices.some((one) =>
      b.splices.some((other) => !isSameSplice(one, other) && one.from <= other.to && other.from <= one.to),
    ))

/** In order, and once each: two edits may add the same import. */
export function splicesOf(edits: readonly Edit[], path: string): Splice[] {
  return edits
    .flatMap((edit) => (edit.file === path ? edit.splices : []))
    .sort((a, b) => a.from - b.from || a.to - b.to)
    .filter((splice, index, all) => index === 0 || !isSameSplice(splice, all[index - 1] as Splice))
}

/** The splices must be in order and must not overlap. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let revised = ''
  let copied = 0
  for (const { from, to, insert } of splices) {
    revised += text.slice(copied, from) + insert
    copied = to
  }
  return revised + text.slice(copied)
}

export const revisedText = (file: { path: string; text: string }, edits: readonly Edit[]): string =>
  applySplices(file.text, splicesOf(edits, file.path))
