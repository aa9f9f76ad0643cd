import { useDeferredValue, useEffect, useMemo } from 'react'
import type { Panel } from '../../shared/api/desktop'
import { emptyReview } from '../../shared/state'
import { Composer } from '../compose/Composer'
import { Diagnostics } from '../diagnostics/Diagnostics'
import { LicenceDialog } from '../library/LicenceDialog'
import { Models } from '../library/Models'
import { ReviewView } from '../review/ReviewView'
import { Settings } from '../settings/Settings'
import { Sidebar } from '../sidebar/Sidebar'
import { show, showProblem, stopReview } from './actions'
import { useCommand } from './commands'
import { DropTarget } from './DropTarget'
import { host } from './host'
import { useApp } from './store'
import { Toasts } from './Toasts'
import './app.css'

const PANELS = { models: Models, settings: Settings, diagnostics: Diagnostics }

function ShownPanel({ panel }: { panel: Panel }) {
  const library = useApp((state) => state.library)
  const Screen = PANELS[panel]
  return library && <Screen library={library} />
}

function ShownReview({ id }: { id: string }) {
  // Deferred, so that React draws a burst of findings in slices and the page stays responsive.
  const review = useDeferredValue(useApp(({ reviews }) => reviews[id]))
  return useMemo(() => <ReviewView review={review ?? emptyReview(id)} />, [review, id])
}

export function App() {
  const shown = useApp((state) => state.shown)
  const panel = useApp((state) => state.panel)
  const isRunning = useApp(({ reviews }) => shown !== null && !reviews[shown]?.ending)
  useCommand('stop-review', stopReview, isRunning)
  useEffect(() => host.on('reveal', (review) => void show(review)), [])
  useEffect(() => host.on('problem', showProblem), [])
  return (
    <div className="app">
      <Sidebar />
      <main>
        {/* Hidden and not removed, so that the editor keeps its undo history. */}
        <Composer hidden={shown !== null || panel !== null} />
        {panel ? <ShownPanel panel={panel} /> : shown !== null && <ShownReview key={shown} id={shown} />}
        <Toasts />
      </main>
      <LicenceDialog />
      <DropTarget />
    </div>
  )
}
