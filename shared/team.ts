import { z } from 'zod'

export const TEAM_FOLDER = '.crosscheck'
export const TEAM_CONFIG = `${TEAM_FOLDER}/config.toml`
/** One file each, so that two branches which both dismiss something never conflict. */
export const TEAM_DISMISSALS = `${TEAM_FOLDER}/dismissals`

/** A dismissal as it is committed. Keys that a later release adds are passed over. */
export const TeamDismissal = z.object({
  /** From the folder that holds `.crosscheck`; in a plan, as the review names it. */
  file: z.string(),
  title: z.string(),
  reason: z.string(),
  tier: z.enum(['BLOCKER', 'SUGGESTION', 'NIT']).default('SUGGESTION'),
  rule: z.string().optional(),
  quote: z.string().default(''),
  /** The line above the quote, which tells it from the same code elsewhere in the file. */
  after: z.string().optional(),
  description: z.string().default(''),
})
export type TeamDismissal = z.infer<typeof TeamDismissal>
