import { median } from 'es-toolkit'

export interface Figure {
  readonly name: string
  readonly value: number
  readonly unit: 's' | 'MB' | '×'
  /** The target; a figure without one is for information. */
  readonly atMost?: number
}

/** `folder` is empty, and is removed afterwards. */
export type Bench = (folder: string) => Promise<Figure[]>

/** This machine lacks what a bench needs, so it is skipped. */
export class CannotRun extends Error {}

/** Measures several times, one after another, and gives each figure's median. */
export async function mediansOf(times: number, measure: () => Promise<Figure[]>): Promise<Figure[]> {
  const runs: Figure[][] = []
  while (runs.length < times) runs.push(await measure())
  return (runs[0] ?? []).map((figure, index) => ({
    ...figure,
    value: median(runs.flatMap((run) => run[index]?.value ?? [])),
  }))
}
