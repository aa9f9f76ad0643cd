import { spawnSync } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { median, range } from 'es-toolkit'
import { ReviewResult } from '../../shared/result'
import type { Bench, Figure } from './bench'
import { FUNCTIONS } from './samples'

const RUNS = 3
const COMMAND = join(import.meta.dirname, '../cli/crosscheck.js')

function secondsToReview(path: string, home: string): number {
  const start = performance.now()
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [COMMAND, 'review', path, '--model', 'none', '--no-revise', '--format', 'json'],
    {
      env: { ...process.env, CROSSCHECK_HOME: home },
      encoding: 'utf8',
    },
  )
  const seconds = (performance.now() - start) / 1000
  const result = stdout ? ReviewResult.parse(JSON.parse(stdout)) : null
  if (!result?.findings.length && !result?.set_aside.length)
    throw new Error(`No analyser reported on ${path}.\n${stderr}`)
  return seconds
}

/** The whole command, from its start to its exit, on a file of 200 lines and with an empty data folder. */
export const analysers: Bench = async (folder) => {
  const figures: Figure[] = []
  for (const [extension, write] of Object.entries(FUNCTIONS)) {
    const path = join(folder, `totals.${extension}`)
    await writeFile(path, range(25).map(write).join(''))
    const times = range(RUNS).map((run) => secondsToReview(path, join(folder, `${extension}-${run}`)))
    figures.push({ name: `Cold start, one .${extension} file`, value: median(times), unit: 's', atMost: 3 })
  }
  return figures
}
