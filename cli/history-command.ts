import { Command } from '@commander-js/extra-typings'
import { type ListedReview, lastPartOf } from '../shared/history'
import { oneLine } from '../shared/words'
import { numberFrom } from './numbers'
import { formatOption, outputOf, textOrJsonOption } from './output'
import { reviewNamed, shortId } from './references'
import { remark, say } from './say'
import { withHost } from './session'
import { printableJson } from './terminal'

const statusOf = ({ ending }: ListedReview) => ending?.kind ?? 'running'

/** Swedish dates are ISO dates in local time. */
const describeReview = (review: ListedReview): string =>
  [
    shortId(review.id),
    new Date(review.startedAt).toLocaleString('sv').slice(0, -3),
    (review.verdict ?? statusOf(review)).padEnd('APPROVED WITH SUGGESTIONS'.length),
    oneLine(review.project ? `${lastPartOf(review.project)}: ${review.title}` : review.title),
  ].join('  ')

const list = new Command('list')
  .description('list reviews, the latest first')
  .argument('[words...]', 'that must all occur in the title, the project, the task, the code or the findings')
  .option('--limit <n>', 'the most to list (default: 100)', numberFrom(1))
  .addOption(textOrJsonOption())
  .action((words, { limit, format }) =>
    withHost({}, async ({ service }) => {
      const { reviews, hasMore, notice } = service.list({ search: words.join(' '), limit })
      const entryOf = (review: ListedReview) => {
        const { id, title, project, verdict, startedAt } = review
        return { id, title, project, verdict, status: statusOf(review), started_at: new Date(startedAt).toISOString() }
      }
      if (format === 'json') process.stdout.write(printableJson(reviews.map(entryOf)))
      else if (reviews.length === 0) remark(words.length > 0 ? 'No review matches.' : 'There are no reviews yet.')
      else for (const review of reviews) say(describeReview(review))
      if (hasMore) remark('There are more. Give a larger --limit.')
      if (notice) remark(notice)
    }),
  )

const show = new Command('show')
  .description("print a review's result, as it stands now")
  .argument('<id>', 'from the list, or "last"')
  .addOption(formatOption())
  .action((id, { format }) =>
    withHost({}, async ({ service }) => void process.stdout.write(outputOf(await reviewNamed(service, id), format))),
  )

export const historyCommand = new Command('history').description('earlier reviews').addCommand(list).addCommand(show)
