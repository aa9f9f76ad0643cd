import { setTimeout as delay } from 'node:timers/promises'
import { noop } from 'es-toolkit'
import { z } from 'zod'
import { EventBody } from '../../../shared/events'
import type { Journal } from '../../../shared/journal'
import { ReviewRequest } from '../../../shared/request'

const Recording = z.object({ request: ReviewRequest, events: z.array(EventBody) })

/** After each kind of event that moves a card, so that the eye can follow. */
const PAUSE_MS: Partial<Record<EventBody['type'], number>> = {
  stage: 150,
  found: 250,
  voted: 200,
  proved: 400,
  'edit-accepted': 400,
}

/** `npm run eval -- record` makes it. */
export const readSample = async () => Recording.parse(JSON.parse((await import('./recording.json?raw')).default))

/** Plays the recorded review's events. A stop only skips to its end, so a sample is never half a review. */
export async function replaySample(journal: Journal, signal: AbortSignal): Promise<void> {
  if (journal.state.plan) journal.emit({ type: 'replaying' })
  if (!journal.state.name) journal.emit({ type: 'renamed', name: 'Sample review' })
  for (const event of (await readSample()).events) {
    journal.emit(event)
    const pause = PAUSE_MS[event.type]
    if (pause) await delay(pause, undefined, { signal }).catch(noop)
  }
}
