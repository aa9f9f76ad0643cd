import { type ReviewState, tokensPerSecond } from '../../shared/state'

/** The recent speed while a review runs; afterwards, the mean over the seconds in which the model wrote. */
export function speedOf(review: ReviewState): number {
  if (review.pausedAt !== null) return 0
  if (!review.ending) return tokensPerSecond(review)
  const writing = review.tokensBySecond.filter((tokens) => tokens > 0)
  return writing.length ? writing.reduce((sum, tokens) => sum + tokens) / writing.length : 0
}

/** An SVG polyline's points, from zero at the bottom to the greatest value at the top. */
export function sparklinePoints(values: readonly number[], width: number, height: number): string {
  const peak = Math.max(1, ...values)
  const step = width / Math.max(1, values.length - 1)
  return values.map((value, at) => `${(at * step).toFixed(1)},${(height * (1 - value / peak)).toFixed(1)}`).join(' ')
}
