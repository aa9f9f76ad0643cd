import { create } from 'zustand'
import { Segmented } from '../ui/Segmented'
import type { DiffLayout } from './DiffView'

const LAYOUTS = [
  { value: 'split', word: 'Side by side' },
  { value: 'inline', word: 'Inline' },
] as const

/** One choice for every tab and review. Two sides need a wide window. */
export const useLayout = create<{ layout: DiffLayout }>(() => ({
  layout: window.innerWidth < 1100 ? 'inline' : 'split',
}))

export function LayoutChoice() {
  const { layout } = useLayout()
  return (
    <Segmented label="Layout" options={LAYOUTS} value={layout} onChange={(layout) => useLayout.setState({ layout })} />
  )
}
