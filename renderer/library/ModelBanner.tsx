import { CircleCheck, Info, Sparkles, X } from 'lucide-react'
import prettyBytes from 'pretty-bytes'
import { useState } from 'react'
import type { LibraryState } from '../../shared/library'
import { STARTER } from '../../shared/settings'
import { showPanel, showSample } from '../app/actions'
import { useApp } from '../app/store'
import { Button, IconButton } from '../ui/Button'
import { Notice } from '../ui/Notice'
import { download } from './downloads'
import { modelById, suggestions } from './groups'
import { NextStep, Transfer } from './ModelRow'
import { describeMachine, describeReviewTime, nameInUse } from './wording'

function FirstModel({ library }: { library: LibraryState }) {
  const { best, meanwhile } = library.recommendation
  const underWay = library.models.filter(
    ({ presence }) => presence.kind === 'downloading' || presence.kind === 'partial',
  )
  const model = underWay.find(({ id }) => id === best) ?? underWay[0] ?? suggestions(library)[0]?.model
  if (!model) return null
  const isUnderWay = underWay.includes(model)
  const failure = model.presence.kind === 'partial' ? model.presence.failure : null
  const small = isUnderWay && model.id === best ? modelById(library, meanwhile) : undefined
  const offer = best ? `${model.name} is the best model for this machine` : 'Only the starter model fits this machine'
  return (
    <section className="model-banner" aria-label="Get a model">
      <Sparkles size={16} className="toned" data-tone="accent" />
      <div className="grow">
        <h2>{isUnderWay ? `Getting ${model.name}` : offer}</h2>
        {isUnderWay ? (
          <Transfer model={model} />
        ) : (
          <p className="small muted">
            {describeMachine(library.machine)}.{' '}
            {model.presence.kind === 'ready'
              ? 'It is already here.'
              : `Download ${prettyBytes(model.bytes)} once, then review offline.`}
            {model.reviewSeconds && ` ${describeReviewTime(model.reviewSeconds)}.`}
          </p>
        )}
      </div>
      {small?.presence.kind === 'absent' && (
        <Button title={`Download ${small.name} (${prettyBytes(small.bytes)})`} onClick={() => download(small)}>
          Small one meanwhile
        </Button>
      )}
      <Button onClick={showSample}>See a sample review</Button>
      <Button variant="quiet" onClick={() => showPanel('models')}>
        All models
      </Button>
      <NextStep model={model} isInUse={false} isLead />
      {failure && <Notice tone="danger">{failure}</Notice>}
    </section>
  )
}

/** Above the editor, and never in its way: leads to a first model, then says that it has arrived. */
export function ModelBanner() {
  const library = useApp((state) => state.library)
  const [wasWithout, setWasWithout] = useState(false)
  if (!library) return null
  if (library.inUse === null) {
    if (!wasWithout) setWasWithout(true)
    return <FirstModel library={library} />
  }
  if (!wasWithout || !library.readyOffline) return null
  return (
    <div className="model-banner" role="status">
      {library.inUse === STARTER ? (
        <>
          <Info size={16} className="toned" data-tone="warning" />
          <p className="grow">
            <strong>The starter model only shows how a review runs.</strong> It misses bugs and invents others.
          </p>
          <Button onClick={() => showPanel('models')}>All models</Button>
        </>
      ) : (
        <>
          <CircleCheck size={16} className="toned" data-tone="success" />
          <p className="grow">
            <strong>Ready to work offline.</strong> Reviews use {nameInUse(library)}, and need no network.
          </p>
        </>
      )}
      <IconButton icon={X} label="Dismiss" onClick={() => setWasWithout(false)} />
    </div>
  )
}
