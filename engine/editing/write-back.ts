import { accessSync, constants, readFileSync, statSync } from 'node:fs'
import writeFileAtomic from 'write-file-atomic'
import { CrosscheckError, messageOf } from '../../shared/errors'
import type { SourceFile } from '../../shared/source'
import { encodeText } from '../intake/decode'

export interface FileChange {
  readonly disk: NonNullable<SourceFile['disk']>
  /** What the file must still hold. */
  readonly expected: string
  readonly text: string
}

const ANY_WRITE_BIT = 0o222

/**
 * Writes all of the files or none, each atomically, through any link, and in its own mode and encoding. It never
 * yields, so a stop cannot fall between two files. To undo it, call it again with the texts swapped.
 */
export async function writeBack(changes: readonly FileChange[]): Promise<void> {
  const due = changes.filter(({ expected, text }) => expected !== text)
  for (const change of due) {
    const obstacle = obstacleTo(change)
    if (obstacle) throw new CrosscheckError('storage', `${change.disk.path} ${obstacle} No file was changed.`)
  }
  for (const [index, { disk, text }] of due.entries()) {
    try {
      write(disk, text)
    } catch (cause) {
      const problem = `${disk.path} could not be written (${messageOf(cause)}).`
      const remedy = 'Check that the disk has space and that you may write to the folder.'
      throw new CrosscheckError('storage', `${problem} ${remedy} ${restore(due.slice(0, index))}`, { cause })
    }
  }
}

const write = ({ path, mark }: FileChange['disk'], text: string) =>
  writeFileAtomic.sync(path, Buffer.from(encodeText(text, mark)))

function obstacleTo({ disk: { path, mark }, expected }: FileChange): string | null {
  try {
    if (!readFileSync(path).equals(encodeText(expected, mark))) return 'has changed since it was read. Review it again.'
    // A rename would replace a read-only file, and the superuser passes the access check.
    if (!(statSync(path).mode & ANY_WRITE_BIT)) return 'is read-only. Make it writable, or apply the patch yourself.'
    accessSync(path, constants.W_OK)
    return null
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT'
      ? 'was moved or deleted since it was read. Review it again.'
      : `cannot be written (${messageOf(error)}). Check who may change it.`
  }
}

/** Says what state the files are left in. */
function restore(written: readonly FileChange[]): string {
  const stuck = written.flatMap(({ disk, expected }) => {
    try {
      write(disk, expected)
      return []
    } catch {
      return disk.path
    }
  })
  return stuck.length ? `These were changed and could not be put back: ${stuck.join(', ')}.` : 'No file was changed.'
}
