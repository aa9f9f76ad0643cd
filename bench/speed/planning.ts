import { execFileSync } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { median, range } from 'es-toolkit'
import { z } from 'zod'
import type { Bench } from './bench'
import { generatedDiff } from './samples'

const RUNS = 5

const Measurement = z.object({ seconds: z.number(), megabytes: z.number(), files: z.int(), added: z.int() })

/** Each run is the first plan of a new process, as it is for the command. */
async function measure(folder: string, files: number, added: number) {
  const path = join(folder, `${files}.diff`)
  await writeFile(path, generatedDiff(files, added / files))
  const script = join(import.meta.dirname, 'planning-process.js')
  const runs = range(RUNS).map(() => {
    const env = { ...process.env, CROSSCHECK_HOME: folder }
    const run = Measurement.parse(JSON.parse(execFileSync(process.execPath, [script, path], { env, encoding: 'utf8' })))
    if (run.files !== files || run.added !== added) {
      throw new Error(`The pieces hold ${run.added} of ${added} added lines, in ${run.files} of ${files} files.`)
    }
    return run
  })
  return { seconds: median(runs.map((run) => run.seconds)), megabytes: Math.max(...runs.map((run) => run.megabytes)) }
}

export const planning: Bench = async (folder) => {
  const small = await measure(folder, 25, 2_000)
  const large = await measure(folder, 250, 20_000)
  return [
    { name: '2,000 added lines in 25 files', value: small.seconds, unit: 's', atMost: 1 },
    { name: '20,000 added lines in 250 files', value: large.seconds, unit: 's' },
    { name: 'Time for ten times the input', value: large.seconds / small.seconds, unit: '×', atMost: 12 },
    { name: 'Peak memory for ten times the input', value: large.megabytes, unit: 'MB', atMost: 500 },
  ]
}
