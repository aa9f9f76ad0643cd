import { Check, CircleDashed, CirclePause, CircleStop, LoaderCircle, Minus, X } from 'lucide-react'

const LOOKS = {
  waiting: { icon: CircleDashed, tone: 'neutral' },
  running: { icon: LoaderCircle, tone: 'accent' },
  paused: { icon: CirclePause, tone: 'neutral' },
  done: { icon: Check, tone: 'success' },
  skipped: { icon: Minus, tone: 'neutral' },
  stopped: { icon: CircleStop, tone: 'neutral' },
  failed: { icon: X, tone: 'danger' },
} as const

export type Status = keyof typeof LOOKS

export function StatusIcon({ status }: { status: Status }) {
  const { icon: Icon, tone } = LOOKS[status]
  const className = status === 'running' ? 'toned spinner' : 'toned'
  return <Icon size={13} className={className} data-tone={tone} role="img" aria-label={status} />
}
