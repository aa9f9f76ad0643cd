import { z } from 'zod'
import type { TestRun } from '../../../shared/events'
import { type Report, Tier } from '../../../shared/finding'
import { bullets, fenced, paragraphs } from '../../../shared/markdown'
import type { Recall } from '../../../shared/recall'
import { type Question, words } from '../../inference/question'

export const MOST_FINDINGS = 12
/** These keep the question within the room that is reserved for it. */
const MOST_KNOWN = 15
export const MOST_REMARKS = 4
const REMARK_LENGTH = 140
const OUTPUT_LENGTH = 1200

export const endOfOutput = ({ output }: TestRun): string => output.trim().slice(-OUTPUT_LENGTH)

const describeKnown = ({ file, title, quote }: Report) =>
  `${file}: ${title}, at ${JSON.stringify(quote.trim().slice(0, 60))}`

type Remark = Recall['remarks'][number]

const clipped = (text: string) => JSON.stringify(text.replace(/\s+/g, ' ').slice(0, REMARK_LENGTH))
const describeRemark = ({ title, reason }: Remark) => `Remark: ${clipped(title)}. Their answer: ${clipped(reason)}`

/** Evidence comes before judgement, because a model writes the fields in this order. */
export const ReportedProblem = z.object({
  file: words(300),
  inside: words(100),
  quote: z.string(),
  failure: words(900),
  title: words(140),
  fix: words(700),
  tier: Tier,
})
export type ReportedProblem = z.infer<typeof ReportedProblem>

export const ReviewAnswer = z.object({
  intent: words(300),
  findings: z.array(ReportedProblem).meta({ maxItems: MOST_FINDINGS }),
  summary: words(300),
})

export type ReviewAnswer = z.infer<typeof ReviewAnswer>

interface ReviewBrief {
  readonly reviewer: string
  readonly brief: string
  readonly hasTask: boolean
  /** The author's own account, which stands in for a task. */
  readonly claim?: string
  /** Problems that are already dealt with. */
  readonly known: readonly Report[]
  /** What this project has dismissed. It follows the code, so that other calls still share their start. */
  readonly remarks?: readonly Remark[]
  /** The user's tests, on the code under review. */
  readonly tests?: TestRun
}

export const reviewQuestion = ({
  reviewer,
  brief,
  hasTask,
  claim,
  known,
  remarks = [],
  tests,
}: ReviewBrief): Question<ReviewAnswer> => ({
  purpose: 'review',
  label: reviewer,
  answer: ReviewAnswer,
  text: paragraphs(
    claim && `The author says this of the change. It is a claim to test, not a fact:\n${fenced(claim)}`,
    'Review the material. Report each problem once, the worst first, and only if you can say how it goes wrong. One mistake in several places is one problem: quote the first, and name the others. If there is none, give an empty list: that is a good answer.',
    `Answer with:
- "intent": ${hasTask ? 'an empty string' : 'in under twenty words, what you take the material to be meant to do'}
- "findings": a list, each with
  - "file": its path
  - "inside": the name of the function, type or section that holds it
  - "quote": the line or few lines at fault, copied exactly, and enough to occur only once (lines that a change removes may be quoted too); empty if the fault is that something is missing altogether
  - "failure": a concrete case, in at most three sentences: this input or situation, this wrong result
  - "title": the problem in under twelve words
  - "fix": the smallest change that mends it, in one sentence
  - "tier": "BLOCKER" for wrong results, a crash on a main path, lost data or a security hole; "SUGGESTION" for what will hurt in realistic use or upkeep, so that you would ask for it before merging; "NIT" for polish
- "summary": your conclusion in under twenty words`,
    remarks.length > 0 &&
      `The authors turned down these remarks in earlier reviews. Where their answer holds here too, do not make that kind of remark. Report every other problem as usual.\n${bullets(remarks.slice(0, MOST_REMARKS).map(describeRemark))}`,
    known.length > 0 &&
      `These are already known. Do not report them again:\n${bullets(known.slice(0, MOST_KNOWN).map(describeKnown))}`,
    (tests?.outcome === 'failed' || tests?.outcome === 'timed-out') &&
      `The author's tests ${tests.outcome === 'failed' ? 'fail' : 'do not finish'}. Their output ends:\n${fenced(endOfOutput(tests))}`,
    `You are the ${reviewer} reviewer. ${brief}`,
  ),
})

/** For a reviewer that may look things up. */
export const KEEP_BACK = 'Every finding that you report is kept, so hold back one that a look-up must settle first.'
export const ONLY_NEW = 'Any findings that you have reported are kept. Now report only the others.'

/** `places` is how often each problem's quote stands in the material. */
export const quoteAgain = (problems: readonly { readonly title: string; readonly places: number }[]): string =>
  paragraphs(
    `These findings cannot be placed:\n${bullets(problems.map(({ title, places }) => `${JSON.stringify(title)}: its quote ${places ? `occurs ${places} times` : 'is not in the material under review'}`))}`,
    'Report just these again, each with the same title. Copy its quote exactly from the material under review, with enough lines to occur only once. If the fault is in another file, quote the line under review that causes it.',
  )
