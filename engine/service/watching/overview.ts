import { basename } from 'node:path'
import type { OpenFinding, WatchedCommit, WatchedRepository } from '../../../shared/api/watching'
import type { ReviewSummary } from '../../../shared/history'
import { confirmedFindings } from '../../../shared/state'
import { placeOf } from '../../../shared/words'
import type { ReviewService } from '../service'
import type { Commit, Repository } from './store'

/** Joins a repository's commits to their reviews as those stand now, so a dismissal or a deletion shows at once. */
export class Overview {
  readonly #findings = new Map<string, { readonly sequence: number; readonly findings: OpenFinding[] }>()

  constructor(private readonly service: ReviewService) {}

  async of({ root, commits }: Repository, obstacle: string | null): Promise<WatchedRepository> {
    const listed: WatchedCommit[] = []
    for (const commit of commits) {
      const review = commit.review ? this.service.summaryOf(commit.review) : null
      if (review || !commit.isSettled) listed.unshift(await this.#commit(commit, review))
    }
    return { root, name: basename(root), obstacle, commits: listed }
  }

  async #commit({ id, subject, isSettled, closed }: Commit, review: ReviewSummary | null): Promise<WatchedCommit> {
    const findings = isSettled && review?.ending ? await this.#findingsOf(review) : []
    const thatAre = (how: Commit['closed'][string] | undefined) => findings.filter(({ id }) => closed[id] === how)
    const [open, mended, carried] = [thatAre(undefined), thatAre('mended').length, thatAre('carried').length]
    return { id, subject, review, isPending: !isSettled, open, mended, carried }
  }

  async #findingsOf({ id, sequence }: ReviewSummary): Promise<OpenFinding[]> {
    const known = this.#findings.get(id)
    if (known?.sequence === sequence) return known.findings
    const confirmed = confirmedFindings(await this.service.open(id))
    const findings = confirmed.map((one) => ({ id: one.id, tier: one.tier, title: one.title, place: placeOf(one) }))
    this.#findings.set(id, { sequence, findings })
    return findings
  }
}
