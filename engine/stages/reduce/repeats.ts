import { groupBy } from 'es-toolkit'
import { byFile } from '../../../shared/by-file'
import type { Report } from '../../../shared/finding'
import { gapBetween } from '../../../shared/lines'
import type { Piece } from '../../../shared/source'

/**
 * Joins the groups that one rule leads in one file, so that they are one finding with several places. Places stay apart
 * if they differ in weight, or lie in two pieces: a skeptic could otherwise drop a place that it never saw.
 */
export function joinRepeats<Item extends Report>(groups: readonly Item[][], pieces: readonly Piece[]): Item[][] {
  const parts = byFile(pieces.flatMap((piece) => piece.map(({ path, ranges }) => ({ file: path, ranges }))))
  const keyOf = ([lead]: readonly Item[]) => {
    if (!lead?.rule || !lead.lines) return `report ${lead?.id}`
    const { file, rule, tier, lines } = lead
    const piece = parts.get(file)?.findIndex(({ ranges }) => ranges.some((range) => gapBetween(range, lines) === 0))
    return JSON.stringify([file, rule.id, rule.certain, tier, piece])
  }
  return Object.values(groupBy(groups, keyOf)).map((repeats) => repeats.flat())
}
