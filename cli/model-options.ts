import { Command, Option } from '@commander-js/extra-typings'
import { CrosscheckError } from '../shared/errors'
import { NO_MODEL } from '../shared/settings'
import { numberFrom } from './numbers'

/** A command with the options that choose a model. */
export const modelCommand = (name: string) =>
  new Command(name)
    .optionsGroup('Model:')
    .option('--model <model>', 'an id from "crosscheck models list", or a GGUF file (default: the one in use)')
    .option('--load-anyway', 'give the model its full context even when other apps hold the memory')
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
    .option('--endpoint-timeout <seconds>', 'the longest wait for any text (default: 300)', numberFrom(1))
    .optionsGroup('Options:')

export type ModelFlags = ReturnType<ReturnType<typeof modelCommand>['opts']>

/** For a command that can do nothing without a model. */
export function refuseNoModel({ model }: ModelFlags): void {
  if (model === NO_MODEL) throw new CrosscheckError('usage', `"${NO_MODEL}" is no model, and this command needs one.`)
}
