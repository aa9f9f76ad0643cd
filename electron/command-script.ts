import { execFile } from 'node:child_process'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'

const run = promisify(execFile)

/** Chromium reads no switch after `--`, so the command's own options reach it untouched. */
const SWITCH = '--command'
const AS_ADMINISTRATOR = ['on run argv', 'do shell script (item 1 of argv) with administrator privileges', 'end run']

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`

/** The arguments that the script passed on, or null if the app was started for its window. */
export function commandIn(argv: readonly string[]): string[] | null {
  const end = argv.indexOf('--')
  return argv[end - 1] === SWITCH ? argv.slice(end + 1) : null
}

/** `launch` is the program and arguments that start the app. */
export const commandScript = (launch: readonly [string, ...string[]]): string => `#!/bin/sh
if [ ! -x ${quoted(launch[0])} ]; then
  echo 'crosscheck: The app has been moved or deleted. Open it, and install the command again.' >&2
  exit 3
fi
exec ${launch.map(quoted).join(' ')} ${SWITCH} -- "$@"
`

/** Replaces whatever is at `path`. On a Mac, asks for an administrator's password if the folder needs one. */
export async function installScript(path: string, script: string): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'crosscheck-command-'))
  try {
    const source = join(folder, 'crosscheck')
    await writeFile(source, script)
    // A link, such as npm leaves, must be replaced and not written through.
    const target = quoted(path)
    const line = `mkdir -p ${quoted(dirname(path))} && rm -f ${target} && install -m 755 ${quoted(source)} ${target}`
    await run('/bin/sh', ['-c', line]).catch((error: unknown) => {
      if (process.platform !== 'darwin') throw error
      return run('/usr/bin/osascript', [...AS_ADMINISTRATOR.flatMap((statement) => ['-e', statement]), line])
    })
  } finally {
    await rm(folder, { recursive: true })
  }
}
