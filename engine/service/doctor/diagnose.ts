import { availableParallelism, homedir, release, type } from 'node:os'
import prettyBytes from 'pretty-bytes'
import type { ModelLibrary } from '../../../models/library/library'
import type { OpenOptions } from '../../../models/model'
import manifest from '../../../package.json' with { type: 'json' }
import { whyNoSandbox } from '../../../platform/sandbox/self-test'
import { TOOLCHAINS } from '../../../platform/sandbox/toolchains'
import type { Diagnosis } from '../../../shared/api/models'
import { messageOf } from '../../../shared/errors'
import { ENDPOINT } from '../../../shared/settings'
import { count } from '../../../shared/words'
import { measureSpeed } from './speed'

type Row = readonly [label: string, value: string]

export function describeMachine({ machine }: ModelLibrary): Row[] {
  const { node, electron } = process.versions
  return [
    ['Crosscheck', `${manifest.version}, node-llama-cpp ${manifest.dependencies['node-llama-cpp']}`],
    ['System', `${type()} ${release()} ${process.arch}, Node ${node}${electron ? `, Electron ${electron}` : ''}`],
    ['Chip', `${machine.chip}, ${count(availableParallelism(), 'core')}`],
    ['Memory', prettyBytes(machine.memoryBytes, { binary: true })],
  ]
}

async function describeProving(): Promise<Row[]> {
  const tools = await Promise.all(
    Object.entries(TOOLCHAINS).map(async ([name, find]) => `${name}: ${(await find(null))?.program ?? 'not found'}`),
  )
  return [
    ['Sandbox', (await whyNoSandbox()) ?? 'It passed its self-test.'],
    ['Toolchains', tools.join(', ')],
  ]
}

export async function diagnose(library: ModelLibrary, options: OpenOptions, choice?: string): Promise<Diagnosis> {
  const rows = [...describeMachine(library), ...(await describeProving())]
  let problem: string | null = null
  try {
    for await (const row of examineModel(library, options, choice ?? library.inUse)) rows.push(row)
  } catch (error) {
    options.signal.throwIfAborted()
    problem = messageOf(error)
    rows.push(['Problem', problem])
  }
  const lines = rows.map(([label, value]) => `${`${label}:`.padEnd(18)}${value.replaceAll(`${homedir()}/`, '~/')}\n`)
  return { report: lines.join(''), problem }
}

async function* examineModel(library: ModelLibrary, options: OpenOptions, id: string | null): AsyncGenerator<Row> {
  if (id === null) {
    yield ['Model', `None yet. ${library.adviceInsteadOf(null)}`]
    return
  }
  yield ['Model', id]
  // Estimating runs llama.cpp on the file, which is not done unasked to a model that crashed.
  const hasCrashed = (await library.state()).models.some((model) => model.id === id && model.crashed)
  if (id !== ENDPOINT && !hasCrashed) yield ['Fit', (await library.planFit(id, options)).summary]

  const { model, release } = await library.acquire(id, options)
  try {
    const { name, backend, contextSize, parallel, caveats } = model.info
    yield ['Back end', backend]
    yield ['Loaded', `${name}, ${count(parallel, 'call')} at once of ${count(contextSize, 'token')} each`]
    for (const caveat of caveats) yield ['Caveat', caveat]

    options.onProgress({ message: 'Measuring speed', fraction: null })
    const { prompt, generation, promptTokens, outputTokens } = await measureSpeed(model, options.signal)
    const speed = (rate: number, tokens: number) => `${rate.toFixed(1)} tokens/s, over ${count(tokens, 'token')}`
    yield ['Prompt speed', speed(prompt, promptTokens)]
    yield ['Generation speed', generation ? speed(generation, outputTokens) : 'The model wrote too little to time.']
  } finally {
    release()
  }
}
