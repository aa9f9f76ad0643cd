import { BatteryMedium } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { Effort } from '../../shared/request'
import { changeDraft } from '../app/actions'
import { host } from '../app/host'
import { Button } from '../ui/Button'

function useIsOnBattery(): boolean {
  const [isOnBattery, setIsOnBattery] = useState(false)
  useEffect(() => {
    void host.isOnBattery().then((result) => setIsOnBattery(result.ok && result.value))
    return host.on('battery', setIsOnBattery)
  }, [])
  return isOnBattery
}

/** Only ever an offer: the effort is the user's to change. */
export function BatteryOffer({ effort }: { effort: Effort }) {
  if (!useIsOnBattery() || effort === 'quick') return null
  return (
    <p className="row small muted">
      <BatteryMedium size={14} aria-hidden />
      <span className="truncate">On battery. A quick review has fewer reviewers and uses less power.</span>
      <Button onClick={() => changeDraft({ effort: 'quick' })}>Switch to Quick</Button>
    </p>
  )
}
