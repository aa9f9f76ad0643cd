import { mkdtemp, rm } from 'node:fs/promises'
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { Argument, Command, InvalidArgumentError } from '@commander-js/extra-typings'
import { table } from '../eval/table'
import { analysers } from './analysers'
import { app } from './app'
import { type Bench, CannotRun, DECIMALS, type Figure } from './bench'
import { growth } from './growth'
import { hook } from './hook'
import { planning } from './planning'
import { projection } from './projection'
import { race } from './race'
import { refusals } from './refusals'
import { window } from './window'

const BENCHES: Record<string, Bench> = { planning, analysers, hook, refusals, growth, window, race, app, projection }

const command = new Command('npm run bench --')
  .addArgument(new Argument('[benches...]', 'all by default').choices(Object.keys(BENCHES)))
  .option('--model <id|path>', 'the model, for the benches that load one', 'starter')
  .option('--runs <count>', 'how many runs a median is taken of', parseRuns, 3)
  .parse()
const [chosen] = command.processedArgs

function parseRuns(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number above 0.')
}

const isMissed = ({ value, atMost = value, atLeast = value }: Figure) => !(atLeast <= value && value <= atMost)

function row(figure: Figure): string[] {
  const { name, value, unit, atMost, atLeast } = figure
  const bound = atMost === undefined ? atLeast !== undefined && `at least ${atLeast}` : `at most ${atMost}`
  const target = bound ? [`${bound} ${unit}`, isMissed(figure) ? 'MISSED' : 'met'] : ['', '']
  return [`  ${name}`, `${value.toFixed(DECIMALS[unit])} ${unit}`, ...target]
}

const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${process.platform}, Node ${process.version}`
process.stdout.write(`${machine}, load ${loadavg()[0]?.toFixed(1)}\n`)

for (const [name, bench] of Object.entries(BENCHES)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue
  const folder = await mkdtemp(join(tmpdir(), 'crosscheck-bench-'))
  try {
    const figures = await bench(folder, command.opts())
    process.stdout.write(`\n${name}\n${table(figures.map(row))}`)
    if (figures.some(isMissed)) process.exitCode = 1
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error
    process.stdout.write(`\n${name}\n  Skipped. ${error.message}\n`)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
