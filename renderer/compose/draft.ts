import type { CallArgument } from '../../shared/api'
import type { Domain, Effort, ReviewRequest } from '../../shared/request'

/** A review that is being written. */
export interface Draft {
  readonly text: string
  /** Of the file that the text came from. */
  readonly name: string | null
  readonly task: string
  readonly domain: Domain | 'auto'
  readonly effort: Effort
  readonly passes: number
  readonly trustModel: boolean
}

export const BLANK_DRAFT: Draft = {
  text: '',
  name: null,
  task: '',
  domain: 'auto',
  effort: 'standard',
  passes: 2,
  trustModel: false,
}

export const requestOf = ({
  text,
  name,
  task,
  domain,
  effort,
  passes,
  trustModel,
}: Draft): CallArgument<'startReview'> => ({
  input: { kind: 'paste', text, name: name ?? undefined },
  task: task.trim() || undefined,
  domain: domain === 'auto' ? undefined : domain,
  effort,
  passes,
  trustModel,
})

export const draftOf = ({ input, task, domain, effort, passes, trustModel }: ReviewRequest): Draft => ({
  text: input.kind === 'paste' ? input.text : '',
  name: (input.kind === 'paste' && input.name) || null,
  task: task ?? '',
  domain: domain ?? 'auto',
  effort,
  passes,
  trustModel,
})
