import { Notice } from '../ui/Notice'

export function LeavesMachine({ host }: { host: string }) {
  return (
    <Notice tone="warning">
      <strong>Code leaves this machine.</strong> Reviews send it to {host}.
    </Notice>
  )
}
