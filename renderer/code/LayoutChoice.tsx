import { create } from 'zustand'
import { Segmented } from '../ui/Segmented'
import type { DiffLayout } from './DiffView'

const LAYOUTS = [
  { value: 'inline', word: 'Unified' },
  { value: 'split', word: 'Split' },
] as const

/** The sides of a split edit do not wrap, and in a narrower window they cut off lines of ordinary length. */
const wide = window.matchMedia('(min-width: 1800px)')
const fitting = (): DiffLayout => (wide.matches ? 'split' : 'inline')

/** One choice for every tab and review. Until the user makes it, it follows the window: two sides need a wide one. */
export const useLayout = create(() => ({ layout: fitting(), isChosen: false }))
wide.addEventListener('change', () => useLayout.setState((state) => (state.isChosen ? state : { layout: fitting() })))

export function LayoutChoice({ value }: { value?: DiffLayout }) {
  const { layout } = useLayout()
  return (
    <Segmented
      label="Layout"
      options={LAYOUTS}
      value={value ?? layout}
      onChange={(layout) => useLayout.setState({ layout, isChosen: true })}
    />
  )
}
