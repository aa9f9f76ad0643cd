import { range } from 'es-toolkit'

/** For each extension, a function of eight lines with a fault that an analyser knows. */
export const FUNCTIONS: Record<string, (id: number) => string> = {
  py: (id) => `def total_${id}(orders, seen=[]):
    total = ${id}
    for order in orders:
        if order not in seen:
            seen.append(order)
            total += order.price
    return total

`,
  ts: (id) => `export function total${id}(prices: number[]): number {
  let total = ${id}
  for (const price of prices) {
    if (price !== NaN) total += price
  }
  return total
}

`,
  swift: (id) => `func total${id}(prices: [String]) -> Int {
    var total = ${id}
    for price in prices {
        total += Int(price)!
    }
    return total
}

`,
}

const LINES_IN_FUNCTION = 8

/** Files in three languages, each of which gains `added` lines: one function a hunk, between lines of context. */
export function generatedDiff(files: number, added: number): string {
  const languages = Object.entries(FUNCTIONS)
  const fileDiff = (file: number) => {
    const [extension, write] = languages[file % languages.length] ?? []
    const lines = (id: number) =>
      write?.(file * 1000 + id)
        .split('\n')
        .slice(0, LINES_IN_FUNCTION) ?? []
    const path = `src/part${Math.floor(file / 10)}/totals${file}.${extension}`
    const hunks = range(added / LINES_IN_FUNCTION).flatMap((hunk) => [
      `@@ -${hunk * 40 + 6},6 +${hunk * (40 + LINES_IN_FUNCTION) + 6},${6 + LINES_IN_FUNCTION} @@`,
      ...lines(hunk * 3)
        .slice(-3)
        .map((line) => ` ${line}`),
      ...lines(hunk * 3 + 1).map((line) => `+${line}`),
      ...lines(hunk * 3 + 2)
        .slice(0, 3)
        .map((line) => ` ${line}`),
    ])
    return [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`, ...hunks]
  }
  return `${range(files).flatMap(fileDiff).join('\n')}\n`
}
