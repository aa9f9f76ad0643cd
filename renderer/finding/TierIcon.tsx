import { CircleDot, OctagonAlert, TriangleAlert } from 'lucide-react'
import type { Tier } from '../../shared/finding'
import { TIERS } from './marks'

const ICONS = { BLOCKER: OctagonAlert, SUGGESTION: TriangleAlert, NIT: CircleDot }

/** Always drawn near the tier's word. */
export function TierIcon({ tier }: { tier: Tier }) {
  const Icon = ICONS[tier]
  return <Icon size={13} className="toned" data-tone={TIERS[tier].tone} aria-hidden />
}
