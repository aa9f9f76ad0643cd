import { mkdtemp, readdir, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const PREFIX = 'crosscheck-state-'
const OWNER = new RegExp(`^${PREFIX}(\\d+)-`)

/** Readable by this user alone. The caller removes it. */
export const makeStateFolder = (): Promise<string> => mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`))

/** Removes what killed processes left behind: a state holds the user's code. Never fails. */
export async function sweepStateFolders(): Promise<void> {
  const names = await readdir(tmpdir()).catch(() => [])
  const abandoned = names.filter((name) => {
    const pid = OWNER.exec(name)?.[1]
    return pid !== undefined && !isOurs(Number(pid))
  })
  await Promise.allSettled(abandoned.map((name) => rm(join(tmpdir(), name), { recursive: true, force: true })))
}

/** Whether this user has a live process with that id. */
function isOurs(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
