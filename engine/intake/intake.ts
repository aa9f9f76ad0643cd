import type { Revision, Skipped, SourceFile } from '../../shared/source'

/** A file as it was read, before its language and domain are found. */
export type RawFile = Omit<SourceFile, 'language' | 'domain' | 'kind'> &
  Partial<Pick<SourceFile, 'language' | 'domain'>>

/** What one kind of input amounts to. */
export interface Intake {
  readonly title: string
  readonly mode: string
  readonly files: readonly RawFile[]
  readonly skipped: readonly Skipped[]
  /** The project's folder, if the input itself names one. */
  readonly root?: string
  /** The way from a repository's top to the root, with a final slash, where the root is a part of one. */
  readonly prefix?: string
  readonly revision?: Revision
  /** The commit that a change in a repository starts from. */
  readonly base?: string
  readonly claim?: string
}

/** What one file on disk amounts to. A patch or a chat answer can hold several. */
export type Contents = Pick<Intake, 'files' | 'skipped'>
