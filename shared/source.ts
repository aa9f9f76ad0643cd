import { z } from 'zod'
import { Domain } from './request'

/** 1-based and inclusive. */
export const LineRange = z.object({ line: z.int(), endLine: z.int() })
export type LineRange = z.infer<typeof LineRange>

export const SourceFile = z.object({
  /** Unique within a review. */
  path: z.string(),
  /** As submitted, with its own line ends and without a byte order mark. */
  text: z.string(),
  /** Linguist's name in lower case, such as `python`, `tsx` or `markdown`; `text` if unknown. */
  language: z.string(),
  domain: Domain,
  kind: z.enum(['code', 'prose']),
  /** Where it was read from, if edits can be written back there: an absolute path, and its byte order mark. */
  disk: z.object({ path: z.string(), mark: z.enum(['utf-8', 'utf-16le', 'utf-16be']).nullable() }).optional(),
})
export type SourceFile = z.infer<typeof SourceFile>

export const Plan = z.object({
  title: z.string(),
  mode: z.string(),
  files: z.array(SourceFile),
  agents: z.array(z.string()),
})
export type Plan = z.infer<typeof Plan>
