import type { Model, OpenOptions } from '../../models/model'
import { Angle, type Report } from '../../shared/finding'
import { lineOffsets, linesAt } from '../../shared/lines'
import { ReviewRequest } from '../../shared/request'
import { NO_PROJECT } from '../../shared/source'
import { draftOf, linesOf } from '../editing/draft'
import { Journal } from '../journal'
import { contextOf } from '../prompts/context'
import { renderExcerpt } from '../prompts/excerpt'
import type { Question } from '../prompts/question'
import { type ReportedProblem, reviewQuestion } from '../prompts/review'
import { reviewerNamed } from '../prompts/roster'
import { skepticQuestion } from '../prompts/verify'
import { Asker } from '../review/asker'
import { locate } from '../review/locate'
import type { Pause } from '../review/pause'
import { type Claim, SPECIMENS, type Specimen } from './probes'

export interface ExamineOptions extends OpenOptions {
  readonly pause?: Pause
}

/** `saw` ends a sentence about the model. */
export interface Examination {
  readonly kind: 'fit' | 'unfit' | 'inconclusive'
  readonly saw: string
}

/** A `miss` is the model's own doing; a call that `erred` or was `cut` off says nothing about it. */
type Mark = { readonly kind: 'right' } | { readonly kind: 'miss' | 'erred' | 'cut'; readonly saw: string }
type Probe = (model: Model, options: ExamineOptions, attempt: number) => Promise<Mark>

/** A longer quote would hit the bug's line without finding it. */
const MOST_QUOTED_LINES = 5
/** After this many probes in a row with no answer at all, the rest would only keep the user waiting. */
const MOST_UNANSWERED = 2

/** `fault` says what is wrong with an answer, or gives null. */
function probe<Answer>(
  specimen: Specimen,
  question: Question<Answer>,
  fault: (answer: Answer) => string | null,
): Probe {
  const { file, task } = specimen
  const lines = linesOf(draftOf(file, []))
  const excerpt = { file, text: renderExcerpt(file, lines, lines.length) }
  const context = contextOf([excerpt], { plan: { project: NO_PROJECT }, request: { task }, rulesShare: 1 })
  const request = ReviewRequest.parse({ input: { kind: 'paste', text: specimen.file.text } })
  const setting = { pass: 0, context }
  return async (model, { signal, pause }, attempt) => {
    let failure = 'erred' as 'miss' | 'erred' | 'cut'
    const watched: Model = {
      info: model.info,
      profile: model.profile,
      countTokens: (text) => model.countTokens(text),
      dispose: () => model.dispose(),
      async generate(call, options) {
        const completion = await model.generate(call, options)
        failure = completion.ending === 'out-of-tokens' ? 'cut' : 'miss'
        return completion
      },
    }
    const journal = new Journal('model-check', () => {})
    // A journal counts its seconds from this event.
    journal.emit({ type: 'started', request })
    const asker = new Asker(watched, request, journal, signal, { pause })
    const reply = await asker.attempt(setting, question, attempt)
    if (!reply.ok) {
      return {
        kind: failure,
        saw: `it gave no usable answer about the built-in sample ${specimen.file.path}. ${reply.failure}`,
      }
    }
    const saw = fault(reply.answer)
    return saw ? { kind: 'miss', saw } : { kind: 'right' }
  }
}

function reportOf({ file }: Specimen, claim: Claim): Report {
  const [span] = locate(file.text, claim.quote)
  const lines = span ? linesAt(lineOffsets(file.text), span) : null
  return {
    ...claim,
    id: 'probe',
    pass: 0,
    agent: 'correctness',
    tier: 'BLOCKER',
    file: file.path,
    lines,
    suggestion: '',
  }
}

function voteProbe(specimen: Specimen, claim: Claim, angle: Angle): Probe {
  const isReal = claim === specimen.bug
  const mistake = isReal ? 'refuted a plain bug' : 'upheld a plainly false claim'
  return probe(specimen, skepticQuestion(reportOf(specimen, claim), angle), ({ real }) =>
    real === isReal ? null : `it ${mistake} in the built-in sample ${specimen.file.path} ("${claim.title}").`,
  )
}

function findProbe(specimen: Specimen): Probe {
  const { file, bug, alsoAt } = specimen
  const offsets = lineOffsets(file.text)
  const bugLines = [bug.quote, alsoAt ?? bug.quote].map((quote) => {
    const from = file.text.indexOf(quote)
    return linesAt(offsets, { from, to: from + 1 }).line
  })
  const isOnBug = ({ quote, inside, tier }: ReportedProblem) => {
    const [span] = locate(file.text, quote, inside)
    if (!span || tier === 'NIT') return false
    const { line, endLine } = linesAt(offsets, span)
    return endLine - line < MOST_QUOTED_LINES && bugLines.some((at) => line <= at && at <= endLine)
  }
  const agent = 'correctness'
  const question = reviewQuestion({
    agent,
    brief: reviewerNamed(agent, NO_PROJECT).brief([file]),
    hasTask: true,
    known: [],
  })
  return probe(specimen, question, ({ findings }) =>
    findings.some(isOnBug) ? null : `it did not find a plain bug in the built-in sample ${file.path} ("${bug.title}").`,
  )
}

/** Votes are short, so they go first; agreeing with anything is the commonest fault, so false claims lead. */
const allProbes = (): Probe[] => [
  ...SPECIMENS.flatMap((specimen, index) => [
    voteProbe(specimen, specimen.absurd, 'misread'),
    voteProbe(specimen, specimen.bug, Angle.options[index] ?? 'misread'),
  ]),
  ...SPECIMENS.map(findProbe),
]

/** Puts the probes to the model, as a review would put them, until one is missed twice. */
export async function examine(model: Model, options: ExamineOptions): Promise<Examination> {
  const probes = allProbes()
  let doubt: string | undefined
  let unanswered = 0
  for (const [index, ask] of probes.entries()) {
    options.onProgress({ message: 'Checking the model', fraction: index / probes.length })
    const first = await ask(model, options, 1)
    const second = first.kind === 'right' ? first : await ask(model, options, 2)
    unanswered = first.kind === 'erred' && second.kind === 'erred' ? unanswered + 1 : 0
    if (first.kind === 'right' || second.kind === 'right') continue
    if (first.kind === 'miss' && second.kind === 'miss') return { kind: 'unfit', saw: second.saw }
    doubt ??= (first.kind === 'miss' ? second : first).saw
    if (unanswered === MOST_UNANSWERED) break
  }
  if (doubt) return { kind: 'inconclusive', saw: doubt }
  const { length } = SPECIMENS
  return { kind: 'fit', saw: `it found and upheld ${length} plain bugs, and refuted ${length} false claims.` }
}
