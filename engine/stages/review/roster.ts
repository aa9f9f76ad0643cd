import { orderBy, sumBy, uniq } from 'es-toolkit'
import { CrosscheckError } from '../../../shared/errors'
import { bullets, paragraphs } from '../../../shared/markdown'
import type { Effort, ReviewRequest } from '../../../shared/request'
import { effortOf, type Piece, type Plan, type ProjectContext, type SourceFile } from '../../../shared/source'
import { changedLineCount, linesAtStake, oncePerFile } from '../../workspace/changed-lines'
import { isTest } from '../../workspace/paths'
import { CHECKLISTS } from '../material/checklists'

export interface Reviewer {
  readonly name: string
  /** About how many of the lines under review are its business. With none, it is not chosen. */
  readonly relevance: (files: readonly SourceFile[], project: ProjectContext) => number
  readonly brief: (files: readonly SourceFile[]) => string
}

const ALWAYS = () => Number.MAX_SAFE_INTEGER

const isCode = ({ kind }: SourceFile) => kind === 'code'

/** Counts the lines that match, and all lines of a file that `isWholly` picks. Tests are left out. */
function linesOf(pattern: RegExp | null, isWholly: (file: SourceFile) => boolean = () => false) {
  // A long file is in many pieces.
  const countIn = oncePerFile((file) => {
    if (!isCode(file) || isTest(file)) return 0
    const lines = linesAtStake(file)
    return isWholly(file) ? lines.length : lines.filter((line) => pattern?.test(line.slice(0, 500))).length
  })
  return (files: readonly SourceFile[]) => sumBy(files, (file) => countIn(file))
}

/** Markup, React, the DOM, SwiftUI and UIKit. */
const INTERFACE_CODE =
  /<\/[A-Za-z]|\/>|\bclassName=|\buse(State|Effect|LayoutEffect|Memo|Callback|Ref|Context)\(|\bdocument\.\w|\.(innerHTML|classList)\b|\bsome View\b|@(State|Binding)\b|\b([VHZ]Stack|UIView\w*)\b/

const interfaceLines = linesOf(INTERFACE_CODE, ({ language }) =>
  ['vue', 'svelte', 'astro', 'html', 'css', 'scss'].includes(language),
)

/** Below any reviewer that some line calls for. */
const ifLongerThan = (lines: number, relevance: number) => (files: readonly SourceFile[]) =>
  changedLineCount(files.filter(isCode)) > lines ? relevance : 0

function checklistOf(files: readonly SourceFile[]): string {
  const domains = files.flatMap(({ domain, language }) =>
    domain === 'trading' && language === 'python' ? (['trading', 'python'] as const) : [domain],
  )
  const hasInterface = interfaceLines(files) > 0
  const itemsOf = ({ items, interfaceItems = [] }: (typeof CHECKLISTS)['web']) => [
    ...(hasInterface ? interfaceItems : []),
    ...items,
  ]
  return bullets(uniq(domains).flatMap((domain) => itemsOf(CHECKLISTS[domain])))
}

const WHAT_ELSE_CHANGES =
  'Then go through every change again, also the small ones: an import, a library, a default, a removed line. For each, ask what now behaves differently, and find the code that relied on the old behaviour. Do not stop at the first few problems.'

const WHAT_A_COLLEAGUE_RAISES = `Then raise what a senior colleague would:
- What the change forgot: a caller, a parallel code path, a lock file, a translation, a document or a test that had to change with it. Check before you say so.
- Waste that matters: work repeated in a loop or on every call, a blocking call on a hot path, growth without bound.
- Logic written twice that must now be kept in step, and leftovers such as debug output or code that nothing uses.`

const OWN_FIELD = 'Another reviewer checks the logic in general, so report only what is in your field.'

/** Access, secrets and cryptography, and where outside data comes in or is acted on. */
const SECURITY_CODE =
  /auth(?!or\b|ors\b)|admin|permission|passw|secret|credential|api_?key|(access|refresh|bearer)_?token|cookie|csrf|\bcors|\bjwt|crypt|\b(md5|sha1|ssl|tls)\b|\b(eval|exec\w*|spawn\w*|system|popen|input|open|query)\(|exec\.Command|subprocess|pickle|yaml\.load|innerHTML|redirect|sanitiz|\b(req|request)\.(body|query|params|args|form|files|GET|POST|json|URL)|\bargv\b|\b(read|write)File|\b(select .* from|insert into|delete from)\b/i

const DEPENDENCIES_OR_ENTITLEMENTS =
  /(^|\/)(package\.json|requirements.*\.txt|Podfile|Gemfile|Dockerfile)$|\.entitlements$/

/** SQL, and the calls of common database libraries. */
const DATABASE_CODE =
  /\b(SELECT\b.{1,200}\bFROM|INSERT INTO|(CREATE|ALTER|DROP) (TABLE|INDEX)|DELETE FROM|UPDATE \w+ SET)\b|\.(findOne|findMany|updateMany|deleteMany|bulkWrite|aggregate|QueryRow\w*)\(|\.objects\.\w+\(|\bsession\.(query|commit)\(/

const CI_OR_DEPLOYMENT =
  /(^|\/)(\.github\/workflows\/|\.circleci\/|\.ci\/|\.gitlab-ci|Jenkinsfile|(docker-)?compose[^/]*\.ya?ml$|k8s\/|helm\/)/

/** Among equally relevant ones, the earlier is chosen. */
const ROSTER: readonly Reviewer[] = [
  {
    name: 'correctness',
    relevance: ALWAYS,
    brief: (files) =>
      files.some(isCode)
        ? paragraphs(
            'Check that the code does what it is meant to. Trace each changed function with ordinary input, then with input at the edges: empty, missing, very large, failing. Look for wrong conditions, operators and variables, missed cases, errors that are lost, and state that drifts.',
            files.some(({ change }) => change) && WHAT_ELSE_CHANGES,
          )
        : 'Check the text against its task and against itself. Redo every calculation, and test whether each conclusion follows from what is stated.',
  },
  {
    name: 'domain',
    relevance: ALWAYS,
    brief: (files) =>
      paragraphs(
        `Go through this checklist. Report an item only where it really occurs.\n${checklistOf(files)}`,
        files.some((file) => isCode(file) && file.change) && WHAT_A_COLLEAGUE_RAISES,
      ),
  },
  {
    name: 'security',
    relevance: linesOf(SECURITY_CODE, ({ path }) => DEPENDENCIES_OR_ENTITLEMENTS.test(path)),
    brief: () =>
      `Follow untrusted input to where it is used: queries, commands, paths, markup, deserialisation. Look for missing authorisation, secrets in code or logs, weak cryptography, and unsafe settings or dependencies. Say what an attacker controls and what they gain. ${OWN_FIELD}`,
  },
  {
    name: 'compliance',
    relevance: (files, { rules }) => (rules.length > 0 && files.some(isCode) ? 3 : 0),
    brief: () =>
      "Hold the code to the project's rules above, and to nothing else. Report only a rule that is written there and plainly broken, and quote the rule in the failure.",
  },
  {
    name: 'database',
    relevance: linesOf(
      DATABASE_CODE,
      ({ path, language }) => language.includes('sql') || /(^|\/)migrations?\//i.test(path),
    ),
    brief: () =>
      `Examine queries, schemas and migrations: wrong joins and filters, missing transactions, a query in a loop, unbounded results, missing indexes, and migrations that lose data, lock a table or cannot be undone. ${OWN_FIELD}`,
  },
  {
    name: 'frontend',
    relevance: interfaceLines,
    brief: () =>
      `Examine the interface as its user meets it: loading, empty and error states, stale or lost state, needless redraws, keyboard and screen-reader access, and small screens. ${OWN_FIELD}`,
  },
  {
    name: 'devops',
    relevance: linesOf(
      null,
      ({ path, language }) => ['dockerfile', 'hcl'].includes(language) || CI_OR_DEPLOYMENT.test(path),
    ),
    brief: () =>
      `Examine builds, CI and containers: steps whose failure goes unnoticed, unpinned images and actions, leaked secrets, permissions wider than needed, and releases that cannot be rolled back. ${OWN_FIELD}`,
  },
  {
    name: 'qa',
    // A fault in a test harms no user, so it takes many lines to outweigh one of the others'.
    relevance: (files) => changedLineCount(files.filter((file) => isCode(file) && isTest(file))) / 50,
    brief: () =>
      `Examine the tests: assertions that cannot fail, behaviour that no test covers, mocks that replace what is under test, and dependence on time, order or the network. ${OWN_FIELD}`,
  },
  {
    name: 'architect',
    relevance: ifLongerThan(50, 0.6),
    brief: () =>
      `Examine the structure: work in the wrong place, hidden coupling, two sources of one truth, and interfaces that invite misuse. Report a flaw only with the concrete change or use that it would break. ${OWN_FIELD}`,
  },
  {
    name: 'pragmatist',
    relevance: ifLongerThan(200, 0.5),
    brief: () =>
      `Look for what is more complicated than the task needs: abstractions with one use, options that nothing sets, logic written twice, and home-made versions of what the standard library has. Name the simpler form. ${OWN_FIELD}`,
  },
  {
    name: 'docs',
    relevance: (files) => (files.some(isCode) && !files.every(isCode) ? 0.4 : 0),
    brief: () =>
      'Compare the documentation with the code: commands, names, defaults and examples that are wrong, and changed behaviour that a reader is not told about.',
  },
]

/** Their briefs are about wrong results, crashes, lost data and security holes, which is what a blocker is. */
export const findsBlockers = (name: string): boolean => ['correctness', 'domain', 'security', 'database'].includes(name)

const MOST_REVIEWERS: Readonly<Record<Effort, number>> = { quick: 2, standard: 4, deep: Number.POSITIVE_INFINITY }

const added = ({ reviewers }: ProjectContext): Reviewer[] =>
  reviewers.map(({ name, brief }) => ({ name, relevance: ALWAYS, brief: () => brief }))

export const reviewerNames = (project: ProjectContext): string[] =>
  uniq([...added(project), ...ROSTER].map(({ name }) => name))

/** One added as a Markdown file takes the place of a built-in one of the same name. */
export function reviewerNamed(name: string, project: ProjectContext): Reviewer {
  const all = [...added(project), ...ROSTER]
  const reviewer = all.find((entry) => entry.name === name)
  if (reviewer) return reviewer
  const names = reviewerNames(project).join(', ')
  throw new CrosscheckError('usage', `There is no reviewer named "${name}". Choose from: ${names}.`)
}

export function chooseReviewers(
  files: readonly SourceFile[],
  request: ReviewRequest,
  project: ProjectContext,
): string[] {
  const [{ agents }, effort] = [request, effortOf(request, project)]
  if (agents) return uniq(agents.map((name) => reviewerNamed(name, project).name))
  const weighed = ROSTER.map(({ name, relevance }) => ({ name, weight: relevance(files, project) }))
  const best = orderBy(weighed, ['weight'], ['desc']).slice(0, MOST_REVIEWERS[effort])
  const chosen = weighed.filter((reviewer) => reviewer.weight > 0 && best.includes(reviewer))
  return uniq([...chosen, ...(effort === 'quick' ? [] : added(project))].map(({ name }) => name))
}

/** Those that are chosen for any piece. */
export function reviewersOfAll(
  pieces: readonly Piece[],
  { files, project, agents }: Plan,
  request: ReviewRequest,
): string[] {
  const byPath = new Map(files.map((file) => [file.path, file]))
  const chosen = pieces.flatMap((piece) =>
    chooseReviewers(
      piece.flatMap(({ path }) => byPath.get(path) ?? []),
      request,
      project,
    ),
  )
  return pieces.length > 0 ? uniq(chosen) : agents
}
