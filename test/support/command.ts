import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** `npm run check:command` names an installed copy. */
export const COMMAND = process.env.CROSSCHECK_TEST_COMMAND ?? join(import.meta.dirname, '../../out/cli/crosscheck.js')

/** A folder that holds these files and is removed after the test. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'crosscheck-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

/** Runs the built command, with a data folder of its own unless `env` names one. */
export async function crosscheck(args, { cwd, input = '', env = {} } = {}) {
  const child = spawn(process.execPath, [COMMAND, ...args], {
    cwd,
    env: { ...process.env, OPENCLAW_LLM_ENDPOINT: undefined, CROSSCHECK_HOME: scratchFolder(), ...env },
  })
  child.stdin.end(input)
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return { stdout, stderr, status }
}
