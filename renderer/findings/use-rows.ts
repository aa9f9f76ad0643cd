import { defaultRangeExtractor, type Range, useVirtualizer } from '@tanstack/react-virtual'
import { type RefObject, useCallback } from 'react'

interface RowsOptions<Row> {
  readonly scroller: RefObject<HTMLElement | null>
  readonly rows: readonly Row[]
  readonly heightOf: (row: Row | undefined) => number
  /** A row that is drawn even out of sight, so that it keeps its focus and what was typed in it; or -1. */
  readonly kept: number
  /** Room left above a row that is scrolled to. */
  readonly headroom: number
}

/** Draws only the rows that are on screen. Each is measured once it is drawn. */
export function useRows<Row extends { readonly key: string }>(options: RowsOptions<Row>) {
  const { scroller, rows, heightOf, kept, headroom } = options
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => heightOf(rows[index]),
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), kept])].filter((at) => at >= 0).sort((a, b) => a - b),
      [kept],
    ),
    overscan: 3,
    scrollPaddingStart: headroom,
    useFlushSync: false,
  })
  const drawn = virtualizer.getVirtualItems().flatMap(({ index, start }) => {
    const row = rows[index]
    return row ? { row, place: { 'data-index': index, ref: virtualizer.measureElement, style: { top: start } } } : []
  })
  return { virtualizer, drawn }
}
