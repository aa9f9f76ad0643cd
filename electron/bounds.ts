import type { Rectangle } from 'electron'
import { clamp, maxBy } from 'es-toolkit'

export const SMALLEST = { width: 900, height: 600 }
const USUAL = { width: 1280, height: 840 }

const overlap = (a: Rectangle, b: Rectangle): number =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y))

/** Where the window was, moved wholly onto the display that holds most of it; or else centred on the primary one. */
export function placeWindow(saved: Rectangle | null, displays: readonly Rectangle[], primary: Rectangle): Rectangle {
  const holding = saved ? displays.filter((display) => overlap(display, saved) > 0) : []
  const home = saved && maxBy(holding, (display) => overlap(display, saved))
  const area = home ?? primary
  const width = Math.max(SMALLEST.width, Math.min((saved ?? USUAL).width, area.width))
  const height = Math.max(SMALLEST.height, Math.min((saved ?? USUAL).height, area.height))
  const spareX = Math.max(0, area.width - width)
  const spareY = Math.max(0, area.height - height)
  return {
    x: area.x + (home ? clamp(saved.x - area.x, 0, spareX) : Math.round(spareX / 2)),
    y: area.y + (home ? clamp(saved.y - area.y, 0, spareY) : Math.round(spareY / 2)),
    width,
    height,
  }
}
