import type { ReviewEvent } from '../../shared/events'

/** Joins each call's streamed text into its last such event, and keeps only the last word on loading a model. */
export function coalesce(events: readonly ReviewEvent[]): ReviewEvent[] {
  const kept = new Set<ReviewEvent>()
  const streams = new Map<string, Extract<ReviewEvent, { type: 'call-progress' }>>()
  const lastLoading = events.findLast(({ type }) => type === 'model-progress')
  for (const event of events) {
    if (event.type === 'call-queued') streams.delete(event.call)
    if (event.type === 'call-progress') {
      const before = streams.get(event.call)
      const joined = before
        ? {
            ...event,
            thought: before.thought + event.thought,
            answer: before.answer + event.answer,
            tokens: before.tokens + event.tokens,
          }
        : event
      if (before) kept.delete(before)
      streams.set(event.call, joined)
      kept.add(joined)
    } else if (event.type !== 'model-progress' || event === lastLoading) kept.add(event)
  }
  return [...kept]
}
