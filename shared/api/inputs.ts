import { z } from 'zod'
import { type Domain, type Effort, GitTarget, ReviewInput, ReviewRequest } from '../request'
import type { Skipped } from '../source'
import { method, OneReview } from './method'

const [Paste] = ReviewInput.options

/** Stands for paths that the user chose. Only the host knows which. */
const Grant = z.string()

/** The host reads only what the user picks or drops, and supplies the model. `paths` only narrow a repository's change. */
export const PageRequest = z.strictObject({
  ...ReviewRequest.omit({ model: true, test: true, root: true, patchPrefix: true }).shape,
  input: z.discriminatedUnion('kind', [
    Paste,
    z.strictObject({ kind: z.literal('files'), grant: Grant }),
    z.strictObject({
      kind: z.literal('changes'),
      grant: Grant,
      target: GitTarget,
      paths: z.array(z.string()).optional(),
    }),
  ]),
  project: Grant.optional(),
  /** Runs only if the user agrees in a dialog of the host's own. */
  testCommand: z.string().trim().min(1).max(1000).optional(),
})
export type PageRequest = z.infer<typeof PageRequest>

export interface OpenedFile {
  readonly name: string
  readonly text: string
}

export interface Repository {
  readonly branch: string | null
  readonly defaultBranch: string | null
  /** Local and remote, the latest first. */
  readonly branches: readonly string[]
  /** The last few, the latest first. */
  readonly commits: readonly { readonly id: string; readonly subject: string }[]
}

/** `folder` is for the user to read; the host never takes it back. */
export interface GrantedFolder {
  readonly grant: string
  readonly folder: string
}

/** Files and folders that the user chose, and the folder that holds them. */
export interface Selection extends GrantedFolder {
  /** From that folder. */
  readonly names: readonly string[]
  /** For a single text file, to show in the editor. */
  readonly file: OpenedFile | null
  /** For the top folder of a repository. */
  readonly repository: Repository | null
}

export type Opened =
  | {
      readonly kind: 'chosen'
      readonly selection: Selection
      /** The change to begin with; null for the files themselves. */
      readonly target: GitTarget | null
      /** The project around the selection, to offer as the root. */
      readonly project: GrantedFolder | null
      /** Whether reviewers read that project unless the user says otherwise: it is a repository, and the model is local. */
      readonly usesProject?: boolean
    }
  /** Text with no path, such as a drop on a browser. */
  | { readonly kind: 'text'; readonly file: OpenedFile; readonly project?: GrantedFolder | null }
  | { readonly kind: 'model' }

export interface PreviewFile {
  readonly path: string
  readonly language: string
  readonly domain: Domain
  /** For a change, the lines added and removed. */
  readonly lines: number
  readonly status: string | null
  readonly adviceOnly: boolean
}

/** What a review would do, worked out without a model. */
export interface Preview {
  readonly files: readonly PreviewFile[]
  readonly skipped: readonly Skipped[]
  /** The files whose rules the reviewers are given. */
  readonly rules: readonly string[]
  readonly reviewers: readonly string[]
  /** All that could be asked for by name. */
  readonly roster: readonly string[]
  readonly pieces: number
  readonly effort: Effort
  /** Null until a review has measured the model. */
  readonly seconds: number | null
  /** A file name that says how to colour a paste. */
  readonly colourAs: string
}

export const INPUT_METHODS = {
  /** Null when the user declines the test command. */
  startReview: method<{ review: string } | null>().takes(PageRequest),
  /** Null when a later preview has taken its place. */
  previewReview: method<Preview | null>().takes(PageRequest),
  /** Null when the user cancels. */
  pickInputs: method<Opened | null>().takes(z.enum(['files', 'repository'])),
  /** The paths that a paste consists of, if the user agrees in a dialog of the host's own. Null otherwise. */
  openPastedPaths: method<Opened | null>().takes(z.object({ text: z.string() })),
  /** Two selections as one. */
  joinSelections: method<Opened>().takes(z.tuple([Grant, Grant])),
  /** A selection without the item at that place among its names. Null if that was the last. */
  removeFromSelection: method<Opened | null>().takes(z.object({ grant: Grant, index: z.int().nonnegative() })),
  /** What an earlier review read, as it is now. For a paste, that is the revised code. */
  reopenInputs: method<Opened>().takes(OneReview),
}

export interface InputPushes {
  /** From the Dock or Open Recent. */
  opened: Opened
}
