export type Tone = 'neutral' | 'accent' | 'danger' | 'warning' | 'success'

/** Colour never stands alone: it comes with its word. */
export interface Mark {
  readonly word: string
  readonly tone: Tone
}
