import { memoize } from 'es-toolkit'
import type { Edit } from '../../shared/edit'
import type { Report } from '../../shared/finding'
import { gapBetween, joinRanges } from '../../shared/lines'
import type { LineRange, Piece, SourceFile } from '../../shared/source'
import { type Draft, draftOf, linesOf, linesWithin } from '../editing/draft'
import { mapGently } from '../give-way'
import { type Context, contextOf } from '../prompts/context'
import { renderExcerpt } from '../prompts/excerpt'
import type { Run } from './run'
import { touchesEdit } from './scope'

/** `visible` counts lines in the draft, not in the text as submitted. */
export type ViewedDraft = Draft & { readonly visible: readonly LineRange[] }

/** One piece as some calls see it: its files with the edits made so far, and the prompt that shows them. */
export interface View {
  readonly pass: number
  /** Its place among the review's pieces. */
  readonly piece: number
  readonly drafts: readonly ViewedDraft[]
  readonly context: Context
  /** Its calls are about a blocker, or likely to find one, so they go before others of their kind. */
  readonly isUrgent?: boolean
}

export function fileAt({ plan }: Pick<Run, 'plan'>, path: string): SourceFile {
  const file = plan.files.find((candidate) => candidate.path === path)
  if (!file) throw new Error(`${path} is not under review.`)
  return file
}

export function draftIn({ drafts }: View, path: string): ViewedDraft {
  const draft = drafts.find(({ file }) => file.path === path)
  if (!draft) throw new Error(`${path} is not among the files in view.`)
  return draft
}

/** The views of one pass, or of one round of its edits, made as they are needed. */
export class Views {
  readonly #made = new Map<number | string, View>()
  readonly #byFinding = new Map<string, View>()
  readonly #pieces: readonly Piece[]
  readonly #edits: readonly Edit[]
  /** A long file is in many pieces. */
  readonly #draftAt = memoize((path: string) => {
    const draft = draftOf(fileAt(this.run, path), this.#edits)
    return { draft, lines: linesOf(draft) }
  })

  constructor(
    private readonly run: Run,
    readonly pass: number,
  ) {
    this.#pieces = run.journal.state.pieces
    this.#edits = run.journal.state.edits
  }

  /** All of them in the first pass; later, those that the last pass edited. */
  toReview(): Promise<View[]> {
    const latest = this.#edits.filter(({ pass }) => pass === this.pass - 1)
    const isEdited = ({ path, ranges }: Piece[number]) =>
      latest.some(({ file }) => file === path) &&
      ranges.some((range) => touchesEdit(fileAt(this.run, path), latest, range))
    const wanted = [...this.#pieces.entries()].filter(([, piece]) => this.pass === 1 || piece.some(isEdited))
    return mapGently(wanted, ([index, piece]) => this.#view(index, index, piece))
  }

  /** The view that a finding was made in, or for a rule's, the one that shows its lines. */
  showing(report: Report): View {
    const view = this.#byFinding.get(report.id) ?? this.#find(report)
    this.#byFinding.set(report.id, view)
    return view
  }

  #find({ piece, file, lines }: Report): View {
    const holdsIt = ({ path, ranges }: Piece[number]) =>
      path === file && ranges.some((range) => !lines || gapBetween(range, lines) === 0)
    const index = piece ?? this.#pieces.findIndex((parts) => parts.some(holdsIt))
    const parts = this.#pieces[index]
    if (parts) return this.#view(index, index, parts)
    return this.#view(`${file}:${lines?.line}`, index, [{ path: file, ranges: lines ? [lines] : [] }])
  }

  #view(key: number | string, piece: number, parts: Piece): View {
    const made = this.#made.get(key)
    if (made) return made
    const excerpts = parts.map(({ path, ranges }) => {
      const { draft, lines } = this.#draftAt(path)
      const shown = linesWithin(lines, ranges)
      const visible = joinRanges(shown.map(({ number }) => ({ line: number, endLine: number })))
      return { file: draft.file, text: renderExcerpt(draft.file, shown, lines.length), draft: { ...draft, visible } }
    })
    const context = contextOf(excerpts, { ...this.run, rulesShare: this.run.room.rulesShare })
    const view = { pass: this.pass, piece, drafts: excerpts.map(({ draft }) => draft), context }
    this.#made.set(key, view)
    return view
  }
}

export const viewFor = (finding: Report, views: Views): View => ({
  ...views.showing(finding),
  isUrgent: finding.tier === 'BLOCKER',
})

/** Calls about one piece share their code, so they are best made together. */
export const byPiece = <Item extends Report>(findings: readonly Item[], views: Views): Item[] =>
  findings.toSorted((a, b) => views.showing(a).piece - views.showing(b).piece)
