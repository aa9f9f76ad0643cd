import { Command, InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { ModelLibrary } from '../models/library/library'
import type { OpenOptions } from '../models/model'
import { CrosscheckError, describeIssues } from '../shared/errors'
import { EndpointSettings } from '../shared/settings'
import { interruption } from './interruption'
import { StatusLine } from './progress'

export function wholeNumber(value: string): number {
  if (!/^-?\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number.')
  return Number(value)
}

/** A command with the options that choose a model. */
export const modelCommand = (name: string) =>
  new Command(name)
    .option('--model <model>', 'an id from "crosscheck models list", a GGUF file, or "none" for the analysers alone')
    .addOption(
      new Option(
        '--endpoint <url>',
        'an OpenAI-compatible server; its key comes from CROSSCHECK_ENDPOINT_KEY',
      ).conflicts('model'),
    )
    .option('--endpoint-model <name>', 'the model to ask the server for (default: the one it has loaded)')
    .option('--endpoint-context <tokens>', "the server's context size", wholeNumber)
    .option('--endpoint-parallel <n>', 'requests to make at once (default: 4)', wholeNumber)
    .option('--endpoint-timeout <seconds>', 'the longest silence to wait through (default: 300)', wholeNumber)

export type ModelFlags = ReturnType<ReturnType<typeof modelCommand>['opts']>

/** `signal` aborts at the first Ctrl-C, so that work can end in good order; a second ends the process. */
export interface Session extends OpenOptions {
  readonly status: StatusLine
}

export async function withLibrary<Result>(
  flags: ModelFlags,
  work: (library: ModelLibrary, session: Session) => Promise<Result>,
): Promise<Result> {
  const endpoint = EndpointSettings.partial().safeParse({
    url: flags.endpoint,
    model: flags.endpointModel,
    contextSize: flags.endpointContext,
    parallel: flags.endpointParallel,
    timeoutSeconds: flags.endpointTimeout,
  })
  if (!endpoint.success) throw new CrosscheckError('usage', `The endpoint's ${describeIssues(endpoint.error)}`)

  const library = new ModelLibrary('the crosscheck command', endpoint.data)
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
