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
