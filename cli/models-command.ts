import { createInterface } from 'node:readline/promises'
import { Command, Option } from '@commander-js/extra-typings'
import prettyBytes from 'pretty-bytes'
import prettyMs from 'pretty-ms'
import { checkDownload, checkModel } from '../engine/fitness/library-check'
import type { ModelLibrary } from '../models/library/library'
import { CrosscheckError } from '../shared/errors'
import type { DownloadProgress, LibraryModel, LibraryState } from '../shared/library'
import { ENDPOINT } from '../shared/settings'
import { INCOMPLETE } from './exit-status'
import { modelCommand, refuseNoModel, type Session, withLibrary } from './model-options'
import { printable, printableJson } from './terminal'

const say = (text: string) => void process.stdout.write(`${printable(text)}\n`)

export const modelsCommand = new Command('models').description('list, download, choose, check and remove models')

modelsCommand
  .command('list', { isDefault: true })
  .description('the catalogue, and the models on this machine')
  .addOption(new Option('--format <format>', 'what to print').choices(['text', 'json'] as const))
  .action(({ format }) =>
    withLibrary({}, async (library) => {
      const state = await library.state()
      const { models, inUse, recommendation } = state
      if (format === 'json') process.stdout.write(printableJson({ models, inUse, recommendation }))
      else say(listOf(state))
    }),
  )

modelsCommand
  .command('pull')
  .description('download a model; Ctrl-C pauses, and the same command resumes')
  .argument('<id>', 'an id from the list, or hf:owner/repo:QUANT, or hf:owner/repo/file.gguf')
  .action((id) => withLibrary({}, (library, session) => pull(id, library, session)))

modelsCommand
  .command('use')
  .description('choose the model that reviews use')
  .argument('<id>', 'an id from the list, or the path of a GGUF file')
  .action((id) =>
    withLibrary({}, async (library) => {
      await library.use(id)
      say(`Reviews now use ${library.inUse}.`)
    }),
  )

modelsCommand.addCommand(
  modelCommand('check')
    .description('test whether a model can tell plain bugs from false claims; exits with 3 unless it passes')
    .action((flags) =>
      withLibrary(flags, async (library, session) => {
        refuseNoModel(flags)
        const { kind, reason } = await checkModel(library, flags.model, session)
        session.status.clear()
        say(reason)
        if (kind !== 'fit') process.exitCode = INCOMPLETE
      }),
    ),
)

modelsCommand
  .command('remove')
  .description('delete a downloaded model, or forget one that Crosscheck did not download')
  .argument('<id>', 'an id from the list')
  .action((id) =>
    withLibrary({}, async (library) => {
      const { models } = await library.state()
      const wasAbsent = models.some((model) => model.id === id && model.presence.kind === 'absent')
      const outcome = await library.remove(id)
      if (wasAbsent) say(`${id} was not downloaded, so there was nothing to delete.`)
      else say(outcome === 'deleted' ? `Deleted ${id}.` : `Forgot ${id}. Its file is untouched.`)
    }),
  )

modelsCommand
  .command('folder')
  .description('show or set the folder that downloads go to')
  .argument('[path]', 'a folder, on another disk say')
  .action((path) =>
    withLibrary({}, async (library) => {
      if (path) library.setModelsFolder(path)
      say((await library.state()).modelsFolder)
    }),
  )

function statusOf({ presence, crashed, tooLarge, memoryGb, bytes }: LibraryModel): string {
  if (crashed) return 'crashed last time'
  if (presence.kind === 'partial') return `paused at ${Math.floor((presence.receivedBytes / bytes) * 100)}%`
  if (presence.kind === 'absent') return tooLarge ? `needs ${memoryGb} GB` : 'not downloaded'
  return presence.kind === 'unusable' ? 'missing' : presence.kind
}

function listOf({ machine, models, inUse, endpoint, recommendation }: LibraryState): string {
  const idWidth = 18
  const rows = models.map((model) => {
    const mark = model.id === inUse ? '*' : ' '
    const facts = `${prettyBytes(model.bytes).padStart(8)}  ${statusOf(model).padEnd(18)}${model.licence?.name ?? ''}`
    // A path is too long for the column, so it gets a line of its own.
    const id = model.id.length > idWidth ? `${model.id}\n  ${' '.repeat(idWidth)}` : model.id.padEnd(idWidth)
    return `${mark} ${id}${facts}`.trimEnd()
  })
  const { best, permissive } = recommendation
  return [
    ...rows,
    ...(endpoint ? [`${inUse === ENDPOINT ? '*' : ' '} ${ENDPOINT.padEnd(idWidth)}${endpoint.url}`] : []),
    '',
    `${inUse ? '* is in use' : 'No model is in use yet'}. This machine: ${machine.chip}, ${prettyBytes(machine.memoryBytes, { binary: true })}.`,
    best ? `Recommended: crosscheck models pull ${best}` : 'No model in the catalogue fits it; use --endpoint.',
    ...(permissive ? [`For paid work: crosscheck models pull ${permissive}`] : []),
  ].join('\n')
}

function describeDownload({ phase, receivedBytes, totalBytes, bytesPerSecond, secondsLeft }: DownloadProgress): string {
  return [
    `${prettyBytes(receivedBytes)} of ${prettyBytes(totalBytes)}`,
    phase !== 'receiving' && phase,
    bytesPerSecond && `${prettyBytes(bytesPerSecond)}/s`,
    secondsLeft && `${prettyMs(secondsLeft * 1000, { unitCount: 2, secondsDecimalDigits: 0 })} left`,
  ]
    .filter(Boolean)
    .join(' · ')
}

async function pull(id: string, library: ModelLibrary, session: Session): Promise<void> {
  const { signal, status } = session
  await warnBeforeDownload(id, await library.state(), session)
  signal.addEventListener('abort', () => void library.pause(id))
  library.subscribe(() => {
    const progress = library.progressOf(id)
    if (progress) status.show(() => describeDownload(progress))
  })
  if (!(await library.pull(id))) throw new CrosscheckError('download', 'Paused. Run the same command to resume.')
  status.clear()
  say(
    library.inUse === id
      ? `${id} is ready and in use. Crosscheck now works offline.`
      : `${id} is ready. To review with it: crosscheck models use ${id}`,
  )
  const fitness = await checkDownload(library, id, session)
  status.clear()
  if (fitness) say(fitness.reason)
}

async function warnBeforeDownload(id: string, { models, recommendation }: LibraryState, { status }: Session) {
  const model = models.find((entry) => entry.id === id)
  if (!model?.licence || model.presence.kind !== 'absent') return
  const { name, url, restriction } = model.licence
  status.log(`${model.name}: ${prettyBytes(model.bytes)}, under the ${name} licence (${url}).`)
  if (model.tooLarge) status.log(`It needs a Mac with ${model.memoryGb} GB, so it will not load on this machine.`)
  if (restriction) {
    status.log(restriction)
    const permissive = recommendation.permissive ?? recommendation.best
    if (permissive) status.log(`For paid work: crosscheck models pull ${permissive}`)
  }
  if (id === recommendation.best && recommendation.meanwhile) {
    status.log(`To review while it arrives: crosscheck models pull ${recommendation.meanwhile}`)
  }
  if (!(restriction || model.tooLarge) || !process.stdin.isTTY) return

  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await terminal.question('Download it? [y/N] ').finally(() => terminal.close())
  if (!/^y/i.test(answer)) throw new CrosscheckError('usage', 'Nothing was downloaded.')
}
