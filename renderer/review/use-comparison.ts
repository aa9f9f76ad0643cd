import { useEffect, useState } from 'react'
import type { Comparison } from '../../shared/api/triage'
import type { ReviewState } from '../../shared/state'
import { ask } from '../app/actions'
import { host } from '../app/host'

/** Null until a review of edited code has ended. */
export function useComparison({ id, request, recall, ending, findings }: ReviewState): Comparison | null {
  const [comparison, setComparison] = useState<Comparison | null>(null)
  const compared = (recall?.previous ?? request?.previous) && ending ? findings : null
  useEffect(() => {
    if (!compared) return setComparison(null)
    let isWanted = true
    void ask(host.compareReview({ review: id })).then((result) => isWanted && setComparison(result ?? null))
    return () => {
      isWanted = false
    }
  }, [id, compared])
  return comparison
}
