import { type RefObject, useLayoutEffect, useRef } from 'react'

const TIMING = { duration: 320, easing: 'cubic-bezier(0.2, 0.8, 0.2, 1)' }

/** More than these moving at once is a blur, and slow to draw. */
const MOST_CARDS = 30

/** Slides each card from where it was to where it is, whenever the `arrangement` of the cards changes. */
export function useCardMotion(board: RefObject<HTMLElement | null>, arrangement: string): void {
  const places = useRef<Map<string | undefined, { x: number; y: number }> | null>(null)

  // biome-ignore lint/correctness/useExhaustiveDependencies: the cards' places depend on the arrangement
  useLayoutEffect(() => {
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) return
    const before = places.current
    const cards = [...(board.current?.querySelectorAll<HTMLElement>('[data-finding]') ?? [])]
    places.current = null
    if (cards.length > MOST_CARDS) return
    const now = new Map(cards.map((card) => [card.dataset.finding, { x: card.offsetLeft, y: card.offsetTop }]))
    places.current = now
    if (!before) return

    for (const card of cards) {
      const from = before.get(card.dataset.finding)
      const to = now.get(card.dataset.finding)
      if (!from || !to) card.animate({ opacity: [0, 1], scale: [0.96, 1] }, TIMING)
      else if (from.x !== to.x || from.y !== to.y) {
        card.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, '0 0'] }, TIMING)
      }
    }
  }, [board, arrangement])
}
