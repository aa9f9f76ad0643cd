export type Tone = 'neutral' | 'accent' | 'danger' | 'warning' | 'success'

/** Colour never stands alone: it comes with its word. */
export interface Mark {
  readonly word: string
  readonly tone: Tone
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)
