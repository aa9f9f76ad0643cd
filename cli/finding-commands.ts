import { relative } from 'node:path'
import { Command } from '@commander-js/extra-typings'
import { patchOf } from '../engine/export/patch'
import { Asking } from '../shared/api/triage'
import { CrosscheckError, describeIssues } from '../shared/errors'
import { modelCommand, refuseNoModel } from './model-options'
import { textOrJsonOption } from './output'
import { findingNamed, reviewNamed, shortId } from './references'
import { remark, say, wrapped } from './say'
import { withHost } from './session'
import { printableJson } from './terminal'

const REVIEW = 'a review, from "crosscheck history list", or "last"'
const FINDING = 'its number in the report, or its id'

export const askCommand = modelCommand('ask')
  .description('ask about a finding, or for another fix; the conversation is kept with the review')
  .argument('<id>', REVIEW)
  .argument('<finding>', FINDING)
  .argument('<question...>')
  .option('--trust-model', 'skip the model check')
  .addOption(textOrJsonOption())
  .action((id, name, words, flags) =>
    withHost(flags, async (host, { signal, status }) => {
      refuseNoModel(flags)
      const state = await reviewNamed(host.service, id)
      const finding = findingNamed(state, name)
      const { model, trustModel } = flags
      const { data, error } = Asking.safeParse({
        review: state.id,
        finding: finding.id,
        question: words.join(' '),
        model,
        trustModel,
      })
      if (error) throw new CrosscheckError('usage', describeIssues(error))
      status.log(`Asking about: ${finding.title}`)
      const exchange = await host.ask(data, signal)
      const patch = exchange.edit?.accepted ? patchOf(await host.service.open(state.id)) : undefined
      if (flags.format === 'json') return void process.stdout.write(printableJson({ ...exchange, patch }))

      process.stdout.write(`${wrapped(exchange.answer ?? '', process.stdout.columns)}\n`)
      if (patch) {
        say(`\nThe review's patch is now:\n${patch.trimEnd()}`)
        remark(
          `No file was changed. To apply it: crosscheck history show ${shortId(state.id)} --format patch | git apply`,
        )
      } else if (exchange.edit) say(`\nNo edit: ${exchange.edit.reason}`)
    }),
  )

export const dismissCommand = new Command('dismiss')
  .description('set a finding aside, in this review and in later ones')
  .argument('<id>', REVIEW)
  .argument('<finding>', FINDING)
  .option('--reason <text>', 'why; reviewers are shown it, so that the remark does not come back', '')
  .option('--team', 'also write a file in .crosscheck/dismissals, to commit for everyone')
  .action((id, name, { reason, team }) =>
    withHost({}, async (host, { signal }) => {
      const state = await reviewNamed(host.service, id)
      const finding = findingNamed(state, name)
      await host.dismiss(state.id, finding.id, reason, signal, team)
      say(`Dismissed: ${finding.title}`)
      const { standing } = findingNamed(await host.service.open(state.id), finding.id)
      const file = standing.kind === 'aside' && host.service.dismissals.teamFileOf(standing.aside.dismissal)
      if (file) say(`Commit ${relative('.', file)} to dismiss it for the team.`)
    }),
  )
