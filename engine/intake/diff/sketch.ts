const HEADER = /^(?:diff --git |index \w+\.\.|(?:new|deleted) file mode )/

/**
 * Chat models sketch a change as signed lines under a bare `@@`, or under nothing. This gives each run of them a hunk
 * header. With no place in a file to go by, a run is numbered from its own line, of which `firstLine` is the first.
 */
export function withHunkHeaders(sketch: readonly string[], firstLine: number): string[] {
  const isNames = (at: number) => sketch[at]?.startsWith('--- ') && sketch[at + 1]?.startsWith('+++ ')
  const parts: string[][] = []
  let run: string[] = []
  const endRun = (end: number) => {
    const start = firstLine + end - run.length
    const without = (sign: string) => run.filter((line) => !line.startsWith(sign)).length
    if (run.some((line) => /^[+-]/.test(line))) {
      parts.push([`@@ -${start},${without('+')} +${start},${without('-')} @@\n`], run)
    }
    run = []
  }
  for (const [index, line] of sketch.entries()) {
    const isHeader = HEADER.test(line) || isNames(index) || isNames(index - 1)
    if (isHeader || line.startsWith('@@')) endRun(index)
    else run.push(/^[ +-]/.test(line) ? line : ` ${line}`)
    if (isHeader) parts.push([line])
  }
  endRun(sketch.length)
  return parts.flat()
}
