import { X } from 'lucide-react'
import { emptyReview } from '../../shared/state'
import { Composer } from '../compose/Composer'
import { ReviewView } from '../review/ReviewView'
import { Sidebar } from '../sidebar/Sidebar'
import { IconButton } from '../ui/Button'
import { Notice } from '../ui/Notice'
import { showProblem } from './actions'
import { DropTarget } from './DropTarget'
import { useApp } from './store'
import './app.css'

function ShownReview({ id }: { id: string }) {
  return <ReviewView review={useApp(({ reviews }) => reviews[id]) ?? emptyReview(id)} />
}

export function App() {
  const shown = useApp((state) => state.shown)
  const problem = useApp((state) => state.problem)
  return (
    <div className="app">
      <Sidebar />
      <main>
        {/* Hidden and not removed, so that the editor keeps its undo history. */}
        <Composer hidden={shown !== null} />
        {shown !== null && <ShownReview key={shown} id={shown} />}
        {problem && (
          <div className="toast">
            <Notice tone="danger" action={<IconButton icon={X} label="Dismiss" onClick={() => showProblem(null)} />}>
              {problem}
            </Notice>
          </div>
        )}
      </main>
      <DropTarget />
    </div>
  )
}
