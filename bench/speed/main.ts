import { mkdtemp, rm } from 'node:fs/promises'
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { Argument, Command } from '@commander-js/extra-typings'
import { table } from '../eval/table'
import { analysers } from './analysers'
import { type Bench, CannotRun, type Figure } from './bench'
import { planning } from './planning'
import { window } from './window'

const BENCHES: Record<string, Bench> = { planning, analysers, window }

const [chosen] = new Command('npm run bench --')
  .addArgument(new Argument('[benches...]', 'all by default').choices(Object.keys(BENCHES)))
  .parse().processedArgs

const isMissed = ({ value, atMost }: Figure) => atMost !== undefined && value > atMost

function row(figure: Figure): string[] {
  const { name, value, unit, atMost } = figure
  const target = atMost === undefined ? ['', ''] : [`at most ${atMost} ${unit}`, isMissed(figure) ? 'MISSED' : 'met']
  return [`  ${name}`, `${value.toFixed({ s: 3, MB: 0, '×': 1 }[unit])} ${unit}`, ...target]
}

const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${process.platform}, Node ${process.version}`
process.stdout.write(`${machine}, load ${loadavg()[0]?.toFixed(1)}\n`)

for (const [name, bench] of Object.entries(BENCHES)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue
  const folder = await mkdtemp(join(tmpdir(), 'crosscheck-bench-'))
  try {
    const figures = await bench(folder)
    process.stdout.write(`\n${name}\n${table(figures.map(row))}`)
    if (figures.some(isMissed)) process.exitCode = 1
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error
    process.stdout.write(`\n${name}\n  Skipped. ${error.message}\n`)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
