import { realpathSync } from 'node:fs'

/** In the repository's `.git`, so that no path of this machine goes into a hook that the team shares. */
export const LAUNCHER = 'crosscheck-hook'

/** Does nothing in a clone that has no launcher. */
export const CALL = `crosscheck_hook="$(git rev-parse --git-common-dir)/${LAUNCHER}"; if [ -f "$crosscheck_hook" ]; then /bin/sh "$crosscheck_hook" || exit; fi # Added by crosscheck hook install\n`

export const NEW_HOOK = `#!/bin/sh\n${CALL}`

export const MOVED_SUFFIX = '.before-crosscheck'

/** Stands in for a hook that cannot take a line. */
export const WRAPPER = `${NEW_HOOK}if [ -x "$0${MOVED_SUFFIX}" ]; then exec "$0${MOVED_SUFFIX}" "$@"; fi\n`

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`

/** By full paths, since a Git client has no shell's PATH. An upgrade may move them, so the PATH is tried next. */
export function launcherScript(args: readonly string[]): string {
  const { execPath, argv, versions } = process
  const own = versions.electron ? argv.slice(1, argv.indexOf('--') + 1) : [realpathSync(argv[1] ?? '')]
  const [program, rest, run] = [[execPath], own, args].map((words) => words.map(quoted).join(' '))
  const isThere = versions.electron ? `[ -x ${program} ]` : `[ -x ${program} ] && [ -f ${rest} ]`
  return `#!/bin/sh
# Written by crosscheck hook install, and removed by crosscheck hook uninstall.
unset ELECTRON_RUN_AS_NODE
if ${isThere}; then exec ${program} ${rest} ${run}; fi
if command -v crosscheck >/dev/null; then exec crosscheck ${run}; fi
echo 'crosscheck: This commit was NOT checked, since Crosscheck has moved. Run crosscheck hook install again.' >&2
`
}
