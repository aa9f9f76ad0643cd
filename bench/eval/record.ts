import { omit } from 'es-toolkit'
import { reviewNamed } from '../../cli/references'
import { withHost } from '../../cli/session'
import { CrosscheckError } from '../../shared/errors'
import type { EventBody } from '../../shared/events'

/** A finished review of a paste, as the app's sample. A replay has no speed of its own, so it counts no tokens as it goes. */
export const recordingOf = (name: string, model: string) =>
  withHost({}, async ({ service }) => {
    const { id, request, ending } = await reviewNamed(service, name)
    if (request?.input.kind !== 'paste' || request.root || ending?.kind !== 'done') {
      throw new CrosscheckError(
        'usage',
        'Record a finished review of a paste with no root, which holds no path of yours.',
      )
    }
    const events = service.events(id).flatMap((stamped): EventBody[] => {
      const event = omit(stamped, ['review', 'sequence', 'at']) as EventBody
      if (event.type === 'started' || event.type === 'model-progress') return []
      if (event.type === 'model-ready')
        return [{ ...event, model: { ...event.model, name: model, fingerprint: 'sample', caveats: [] } }]
      return [event.type === 'call-progress' ? { ...event, tokens: 0 } : event]
    })
    return { request: { ...omit(request, ['model', 'trustModel']), sampleBy: model }, events }
  })
