import { z } from 'zod'
import { Domain, Effort, type ReviewRequest } from './request'
import { TeamDismissal } from './team'

/** 1-based and inclusive. */
export const LineRange = z.object({ line: z.int(), endLine: z.int() })
export type LineRange = z.infer<typeof LineRange>

export const FileChange = z.object({
  /** Lines of the new file, ascending. */
  added: z.array(z.int()),
  /** Runs of old lines, with LF between them, each with the line of the new file that now follows it. */
  removed: z.array(z.object({ before: z.int(), text: z.string() })),
})
export type FileChange = z.infer<typeof FileChange>

/** `kind` is null for a value that is suspect only because of the file that it stands in. */
export const Secret = LineRange.extend({ kind: z.string().nullable() })
export type Secret = z.infer<typeof Secret>

export const SourceFile = z.object({
  /** Unique within a review, and relative to the root if the file is inside it. */
  path: z.string(),
  /** The file's own path, where `path` has a suffix to keep it unique: a patch series may touch a file twice. */
  realPath: z.string().optional(),
  /** Absent for a file that is reviewed whole. */
  status: z.enum(['added', 'modified', 'renamed', 'copied', 'deleted']).optional(),
  change: FileChange.optional(),
  /**
   * The only lines that are code under review, ascending; absent if all are. For a bare diff these are its hunks, with
   * blank lines standing in for the rest, and for a chat answer its fenced code.
   */
  shown: z.array(LineRange).optional(),
  /** For a notebook: the line at which each cell starts, and its number in the notebook, from 1. */
  cells: z.array(z.object({ cell: z.int(), line: z.int() })).optional(),
  /** Present if anything in the file is masked. It lists the secrets that are under review. */
  secrets: z.array(Secret).optional(),
  /** `text` was masked, or extracted from another format, so findings get advice and no edit. */
  adviceOnly: z.boolean().optional(),
  /** Known to be a whole file, so that a syntax error in it is real. */
  whole: z.boolean().optional(),
  /** As submitted, with its own line ends and without a byte order mark. */
  text: z.string(),
  /** Linguist's name in lower case, such as `python`, `tsx` or `markdown`; `text` if unknown. */
  language: z.string(),
  domain: Domain,
  kind: z.enum(['code', 'prose']),
  /**
   * For Swift: the oldest version of each system that the nearest manifest builds for, and `newestIOS` if its targets
   * differ. Empty in a project that names none, and absent outside any project.
   */
  targets: z
    .object({ iOS: z.string().optional(), newestIOS: z.string().optional(), macOS: z.string().optional() })
    .optional(),
  /** Where it was read from, if edits can be written back there: an absolute path, and its byte order mark. */
  disk: z.object({ path: z.string(), mark: z.enum(['utf-8', 'utf-16le', 'utf-16be']).nullable() }).optional(),
})
export type SourceFile = z.infer<typeof SourceFile>

/** `unread` marks what should have been reviewed and could not be, which makes the review incomplete. */
export const Skipped = z.object({ path: z.string(), reason: z.string(), unread: z.boolean() })
export type Skipped = z.infer<typeof Skipped>

/** What git holds of a project: a commit, and for an index the blobs that differ from it, null where a file is gone. */
export const Revision = z.object({
  commit: z.string(),
  /** Where the change begins, if that is an earlier commit. */
  base: z.string().optional(),
  staged: z.array(z.object({ path: z.string(), blob: z.string().nullable() })).optional(),
})
export type Revision = z.infer<typeof Revision>

export const ProjectContext = z.object({
  /** Absolute. Nothing outside it is read; null if the review has no project. */
  root: z.string().nullable(),
  /** Where the files that are not under review are read from; absent for the folder as it is. */
  revision: Revision.optional(),
  /** Each applies to the files under `folder`, which is relative to the root and empty for the root itself, or only to `files`. */
  rules: z.array(
    z.object({ source: z.string(), folder: z.string(), text: z.string(), files: z.array(z.string()).optional() }),
  ),
  /** These three are the team's. `muted` holds ids of rules, and `source` names a dismissal's own file. */
  effort: Effort.optional(),
  muted: z.array(z.string()).optional(),
  dismissals: z.array(TeamDismissal.extend({ source: z.string() })).optional(),
  /** What changes the advice, a sentence each, such as the iOS deployment target. */
  facts: z.array(z.string()),
  /** Reviewers that were added as Markdown files. */
  reviewers: z.array(z.object({ name: z.string(), brief: z.string() })),
})
export type ProjectContext = z.infer<typeof ProjectContext>

/** The user's word wins over the team's. */
export const effortOf = (request: Pick<ReviewRequest, 'effort'>, project?: Pick<ProjectContext, 'effort'>): Effort =>
  request.effort ?? project?.effort ?? 'standard'

export const NO_PROJECT: ProjectContext = { root: null, rules: [], facts: [], reviewers: [] }

export const Plan = z.object({
  title: z.string(),
  /** `file`, `local-review`, `branch-review` or `PR-<n>`. */
  mode: z.string(),
  files: z.array(SourceFile),
  skipped: z.array(Skipped),
  project: ProjectContext,
  /** What the author says of the change: its commit messages, or its pull request's description. */
  claim: z.string().optional(),
  /** The commit that a change in a repository starts from. */
  base: z.string().optional(),
  caveats: z.array(z.string()).optional(),
  agents: z.array(z.string()),
})
export type Plan = z.infer<typeof Plan>

/** As much of the input as one call reads. `removed` counts among the lines that the change removes from the file. */
export const Piece = z.array(
  z.object({ path: z.string(), ranges: z.array(LineRange), removed: z.array(LineRange).optional() }),
)
export type Piece = z.infer<typeof Piece>
