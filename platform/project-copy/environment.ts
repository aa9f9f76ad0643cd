import { existsSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { mapValues, omitBy, uniq } from 'es-toolkit'
import escapeStringRegexp from 'escape-string-regexp'
import { upFrom } from '../paths'

/** Crosscheck's keys, and what a git hook sets, which would lead git back to the user's repository. */
const WITHHELD = /^(CROSSCHECK_ENDPOINT_KEY|OPENCLAW_LLM_ENDPOINT|HF_TOKEN|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR))$/

/** Points each mention of the project's folder at its copy. */
export const redirect = (text: string, root: string, copy: string): string =>
  text.replace(new RegExp(`(?<![\\w./-])${escapeStringRegexp(root)}(?=$|[/\\s:;&|)'"])`, 'g'), () => copy)

/** `written` holds the reviewed files' paths in the copy. */
export function environmentFor(root: string, copy: string, written: readonly string[]): NodeJS.ProcessEnv {
  const allowed = omitBy({ ...process.env }, (_, name) => WITHHELD.test(String(name)))
  const env = mapValues(allowed, (value) => value && redirect(value, root, copy))
  // An editable install would otherwise import the user's own files, and pass whatever the edit.
  const pythonPath = uniq([...importPathFor(written), env.PYTHONPATH]).filter(Boolean)
  return {
    ...env,
    ...(pythonPath.length > 0 && { PYTHONPATH: pythonPath.join(delimiter) }),
    PYTHONDONTWRITEBYTECODE: '1',
    NO_COLOR: '1',
    // Keeps a test runner out of its watch mode.
    CI: env.CI ?? '1',
  }
}

/** The folders from which Python would import these files. */
export const importPathFor = (paths: readonly string[]): string[] => uniq(paths.flatMap(importRootOf))

function importRootOf(path: string): string[] {
  if (!path.endsWith('.py')) return []
  return upFrom(dirname(path))
    .filter((folder) => !existsSync(join(folder, '__init__.py')))
    .slice(0, 1)
}
