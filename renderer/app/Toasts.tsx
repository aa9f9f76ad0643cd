import { X } from 'lucide-react'
import { useState } from 'react'
import { IconButton } from '../ui/Button'
import { CodeSpans } from '../ui/CodeSpans'
import { Notice } from '../ui/Notice'
import { showProblem } from './actions'
import { useApp } from './store'

/** Over any screen: stored files that were found damaged, and what went wrong with the user's last action. */
export function Toasts() {
  const problem = useApp((state) => state.problem)
  // Models lists them itself.
  const notices = useApp(({ library, panel }) => (panel === 'models' ? undefined : library?.notices))
  const [dismissed, setDismissed] = useState<readonly string[]>([])
  const dismiss = (onClick: () => void) => <IconButton icon={X} label="Dismiss" onClick={onClick} />
  const unread = notices?.filter((notice) => !dismissed.includes(notice)) ?? []
  if (!problem && unread.length === 0) return null
  return (
    <div className="toast">
      {unread.map((notice) => (
        <Notice key={notice} tone="warning" action={dismiss(() => setDismissed([...dismissed, notice]))}>
          <CodeSpans text={notice} />
        </Notice>
      ))}
      {problem && (
        <Notice tone="danger" action={dismiss(() => showProblem(null))}>
          <CodeSpans text={problem} />
        </Notice>
      )}
    </div>
  )
}
