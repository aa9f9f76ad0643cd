import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { readGit } from '../../../../engine/intake/git/read-git'
import { temporaryRepository } from '../../../support/repository'

export function repository(files?) {
  const made = temporaryRepository(files)
  vi.stubEnv('HOME', made.outside)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    made.remove()
  })
  const bin = join(made.outside, 'bin')
  /** A shell script that comes first on the PATH. */
  const install = (name, script) => {
    mkdirSync(bin, { recursive: true })
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
    vi.stubEnv('PATH', `${bin}:${process.env.PATH}`)
    return join(bin, name)
  }
  const read = (kind, more = {}, cwd = made.root) => readGit({ cwd, target: { kind, ...more } })
  return { ...made, bin, install, read }
}

export const addedLines = ({ files }) => Object.fromEntries(files.map(({ path, change }) => [path, change.added]))
