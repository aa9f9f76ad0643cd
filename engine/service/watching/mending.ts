import type { Git } from '../../../platform/git/git'
import { commitOf } from '../../../platform/git/repository'
import type { Finding, Report } from '../../../shared/finding'
import { squashed } from '../../../shared/lines'
import { confirmedFindings, findingsThatAre, type ReviewState } from '../../../shared/state'
import { couldHaveFound } from '../../triage/could-have-found'
import { isSameAgain } from '../../triage/same-again'
import { Spots } from '../../triage/spot'
import type { Commit } from './store'

export interface Reviewed {
  readonly commit: Commit
  readonly state: ReviewState
}

/** The findings of a commit that no later one has closed. */
export const openFindings = ({ commit, state }: Reviewed): Finding[] =>
  confirmedFindings(state).filter(({ id }) => !commit.closed[id])

/** In code that was rewritten, the same problem has another quote. */
const isAlike = (old: Report, now: Report) =>
  old.rule && now.rule ? old.rule.id === now.rule.id : isSameAgain({ ...old, lines: null }, now)

/** What a later commit, with its review, does to the findings of earlier ones. */
export class Mending {
  private constructor(
    private readonly git: Git,
    private readonly later: Reviewed,
    private readonly before: string,
    /** The files that it touches, each with its path afterwards. */
    private readonly touched: ReadonlyMap<string, string>,
  ) {}

  /** Null for a first commit. */
  static async by(git: Git, later: Reviewed): Promise<Mending | null> {
    const { id, amends } = later.commit
    const before = await commitOf(git, amends ?? `${id}^`)
    if (!before) return null
    const fields = await git.list(['diff', '-z', '--name-status', '-M', before, id, '--'])
    const touched = new Map<string, string>()
    while (fields.length > 0) {
      const [status = '', path = ''] = fields.splice(0, 2)
      touched.set(path, (status.startsWith('R') && fields.shift()) || path)
    }
    return new Mending(git, later, before, touched)
  }

  async of(earlier: Reviewed): Promise<Pick<Commit, 'closed' | 'renames'>> {
    const closed = { ...earlier.commit.closed }
    const pathsBefore = new Map(earlier.commit.renames)
    const renames = new Map(pathsBefore)
    for (const finding of openFindings(earlier)) {
      const from = pathsBefore.get(finding.file) ?? finding.file
      const to = this.touched.get(from) ?? from
      if (to !== from) renames.set(finding.file, to)
      const isChanged = this.touched.has(from) && (await this.#changesCode(earlier.commit, finding, from, to))
      const again = findingsThatAre(this.later.state, 'confirmed', 'aside').filter(
        (now) =>
          now.file === to &&
          finding.reports.some((was) => now.reports.some((is) => (isChanged ? isAlike : isSameAgain)(was, is))),
      )
      // It is listed once, and never under a lower tier.
      const isCarried = again.some(({ standing, tier }) => standing.kind === 'confirmed' && tier === finding.tier)
      if (isCarried && (isChanged || this.later.commit.amends)) closed[finding.id] = 'carried'
      else if (isChanged && again.length === 0 && (await this.#wasLookedFor(finding, to))) closed[finding.id] = 'mended'
    }
    return { closed, renames: [...renames] }
  }

  /** The code must be there just before, or any commit on another branch would pass for a fix. */
  async #changesCode(origin: Commit, { file, lines, quote, removed }: Finding, from: string, to: string) {
    const [reviewed, before, after] = await Promise.all([
      this.#textAt(origin.id, file),
      this.#textAt(this.before, from),
      this.#textAt(this.later.commit.id, to),
    ])
    if (removed) return !squashed(before).includes(squashed(quote)) && squashed(after).includes(squashed(quote))
    const spot = lines && new Spots(reviewed).at(lines)
    const holds = (text: string) => spot !== null && typeof new Spots(text).find(spot) !== 'string'
    return holds(before) && !holds(after)
  }

  async #wasLookedFor(finding: Finding, path: string): Promise<boolean> {
    const { state, commit } = this.later
    if (state.ending?.kind !== 'done' || !state.plan) return false
    const isDeleted = !(await this.#textAt(commit.id, path))
    const isThere = (list: readonly { path: string }[]) => !isDeleted && list.some((one) => one.path === path)
    if (isThere(state.plan.files)) return couldHaveFound(state, finding, path)
    // An amend that takes a file's change back leaves nothing of it to read.
    return !isThere(state.plan.skipped) && couldHaveFound(state, finding, null)
  }

  /** Empty if there is no such file. */
  #textAt(commit: string, path: string): Promise<string> {
    return this.git.text(['cat-file', 'blob', `${commit}:${path}`], { expect: [128] })
  }
}
