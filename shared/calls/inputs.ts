import { z } from 'zod'
import { ReviewInput, ReviewRequest } from '../request'
import { call } from './call'

const [Paste] = ReviewInput.options

/** A request with no way to name a file: the host reads only what the user picks or drops, and supplies the model. */
export const PageRequest = z.strictObject({
  ...ReviewRequest.omit({ model: true, test: true, root: true }).shape,
  input: Paste,
})

export interface OpenedFile {
  readonly name: string
  readonly text: string
}

export type Dropped = { readonly kind: 'code'; readonly file: OpenedFile } | { readonly kind: 'model' }

export const INPUT_CALLS = {
  startReview: call<{ review: string }>().takes(PageRequest),
  /** Null when the user cancels. */
  pickFile: call<OpenedFile | null>().takes(z.void()),
}
