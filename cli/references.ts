import type { ReviewService } from '../engine/service/service'
import { CrosscheckError } from '../shared/errors'
import type { Finding } from '../shared/finding'
import { confirmedFindings, type ReviewState } from '../shared/state'

const MOST_SEARCHED = 100_000

export const shortId = (id: string): string => id.slice(0, 8)

/** By its id, the start of its id, or `last`. */
export function reviewNamed(service: ReviewService, name: string): Promise<ReviewState> {
  if (service.has(name)) return service.open(name)
  const { reviews, notice } = service.list({ limit: name === 'last' ? 1 : MOST_SEARCHED })
  const [review, other] = reviews.filter(({ id }) => name === 'last' || (name && id.startsWith(name)))
  if (review && !other) return service.open(review.id)
  const cause = other ? `Several reviews begin with ${name}` : (notice ?? `There is no review ${name}`)
  throw new CrosscheckError('usage', `${cause}. See "crosscheck history list".`)
}

/** By its id, or its number in the report. */
export function findingNamed(state: ReviewState, name: string): Finding {
  const confirmed = confirmedFindings(state)
  const finding = Object.hasOwn(state.findings, name) ? state.findings[name] : confirmed[Number(name) - 1]
  const kept = finding?.standing.kind === 'duplicate' ? state.findings[finding.standing.of] : finding
  if (kept) return kept
  const known = confirmed.slice(0, 20).map(({ id }, index) => `${index + 1} (${id})`)
  throw new CrosscheckError('usage', `That review has no finding ${name}. It has ${known.join(', ') || 'none'}.`)
}
