import { Command, InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { ModelLibrary } from '../models/library/library'
import type { OpenOptions } from '../models/model'
import { CrosscheckError } from '../shared/errors'
import { ENDPOINT, NO_MODEL } from '../shared/settings'
import { interruption } from './interruption'
import { StatusLine } from './progress'

export function wholeNumber(value: string): number {
  if (!/^-?\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number.')
  return Number(value)
}

export const numberFrom =
  (least: number, most = Infinity) =>
  (value: string): number => {
    const number = Number(value)
    if (/^\d+$/.test(value) && number >= least && number <= most) return number
    throw new InvalidArgumentError(`Give a whole number, from ${least}${most < Infinity ? ` to ${most}` : ''}.`)
  }

/** A command with the options that choose a model. */
export const modelCommand = (name: string) =>
  new Command(name)
    .optionsGroup('Model:')
    .option('--model <model>', 'an id from "crosscheck models list", or a GGUF file (default: the one in use)')
    .addOption(
      new Option(
        '--endpoint <url>',
        'an OpenAI-compatible server; its key comes from CROSSCHECK_ENDPOINT_KEY',
      ).conflicts('model'),
    )
    .option('--endpoint-model <name>', 'the model to ask the server for (default: the one it has loaded)')
    .option(
      '--endpoint-context <tokens>',
      "the server's context size (default: what it reports, or 32768)",
      numberFrom(1024),
    )
    .option('--endpoint-parallel <n>', 'requests to make at once (default: its slots, or 4)', numberFrom(1, 256))
    .option('--endpoint-timeout <seconds>', 'the longest silence to wait through (default: 300)', numberFrom(1))
    .optionsGroup('Options:')

type ModelFlags = ReturnType<ReturnType<typeof modelCommand>['opts']>

/** For a command that is about the model itself. */
export function refuseNoModel({ model }: ModelFlags): void {
  if (model === NO_MODEL) throw new CrosscheckError('usage', `"${NO_MODEL}" is no model. Name one to check.`)
}

/** `signal` aborts at the first Ctrl-C, so that work can end in good order; a second ends the process. */
export interface Session extends OpenOptions {
  readonly status: StatusLine
}

export async function withLibrary<Result>(
  flags: ModelFlags,
  work: (library: ModelLibrary, session: Session) => Promise<Result>,
): Promise<Result> {
  const tuning = {
    model: flags.endpointModel,
    contextSize: flags.endpointContext,
    parallel: flags.endpointParallel,
    timeoutSeconds: flags.endpointTimeout,
  }

  const library = new ModelLibrary('the crosscheck command', { url: flags.endpoint, ...tuning })
  if (Object.values(tuning).some(Boolean) && (flags.model ?? library.inUse) !== ENDPOINT) {
    throw new CrosscheckError('usage', 'The --endpoint-… options need an endpoint in use. Give --endpoint too.')
  }
  const status = new StatusLine(process.stderr)
  const signal = interruption(['SIGINT', 'SIGTERM'])
  try {
    const onProgress: Session['onProgress'] = (progress) => status.showStep(progress)
    return await work(library, { signal, status, onProgress })
  } finally {
    for (const notice of library.notices) status.log(notice)
    status.clear()
    await library.dispose()
  }
}
