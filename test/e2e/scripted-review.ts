// A review of the example as a capable model might give it, for a board fuller than the starter model makes.
import { readFileSync } from 'node:fs'
import type { EventBody } from '../../shared/events'
import { ReviewRequest } from '../../shared/request'

const file = 'orders.py'
const text = readFileSync('examples/orders.py', 'utf8')

const found = (id, agent, tier, line, endLine, title, description, suggestion): EventBody => ({
  type: 'found',
  report: { id, pass: 1, agent, tier, title, file, lines: { line, endLine }, quote: '', description, suggestion },
})
const stage = (stage, status, pass = 1): EventBody => ({ type: 'stage', pass, stage, status })
const vote = (finding, angle, real, reason): EventBody => ({
  type: 'voted',
  finding,
  vote: { angle, real, reason, confidence: 'high' },
})
const verified = (finding, kind): EventBody => ({ type: 'verified', finding, verification: { kind } })
const splice = (before, insert) => ({ from: text.indexOf(before), to: text.indexOf(before) + before.length, insert })
const edit = (finding, splices): EventBody => ({
  type: 'edit-accepted',
  replaces: [],
  edit: {
    id: `edit-${finding}`,
    pass: 1,
    file,
    findings: [finding],
    splices,
    checks: ['Matches in one place', 'Preferred in both orders'],
  },
})
const usage = { promptTokens: 900, cachedTokens: 600, outputTokens: 420 }

export const DOWNLOADING: EventBody[] = [
  { type: 'started', request: ReviewRequest.parse({ input: { kind: 'paste', text, name: file } }) },
  {
    type: 'planned',
    plan: {
      title: file,
      mode: 'file',
      agents: ['correctness', 'domain', 'security'],
      files: [{ path: file, text, language: 'python', domain: 'python', kind: 'code' }],
    },
  },
  { type: 'model-progress', progress: { message: 'Downloading the model', fraction: 0.42 } },
]

export const VERIFYING: EventBody[] = [
  {
    type: 'model-ready',
    model: { name: 'Scripted', fingerprint: 's', backend: 'cpu', contextSize: 16384, parallel: 4, caveats: [] },
  },
  stage('review', 'running'),
  { type: 'call-queued', call: 'a', pass: 1, purpose: 'review', label: 'security' },
  ...[22, 31, 38, 41, 36, 44, 40, 43, 39, 42, 44].map(
    (tokens): EventBody => ({ type: 'call-progress', call: 'a', promptRead: 1, thought: 'Hm. ', answer: '', tokens }),
  ),
  { type: 'call-ended', call: 'a', usage, thoughtCut: false, failure: null },
  found(
    'sql',
    'security',
    'BLOCKER',
    10,
    11,
    'Customer name is interpolated into SQL',
    "A customer named ' OR '1'='1 gets every order in the table.",
    'Pass the name as a bound parameter.',
  ),
  found(
    'sql2',
    'domain',
    'SUGGESTION',
    10,
    10,
    'SQL built with an f-string',
    "The name O'Brien raises a syntax error.",
    'Use a placeholder.',
  ),
  found(
    'page',
    'correctness',
    'BLOCKER',
    12,
    12,
    'The first page of orders is skipped',
    'Page 1 starts at row 20.',
    'Subtract one from the page.',
  ),
  found(
    'list',
    'domain',
    'SUGGESTION',
    16,
    16,
    'Default basket is shared between calls',
    'A second call sees the first item.',
    'Default to None.',
  ),
  found(
    'tag',
    'security',
    'SUGGESTION',
    29,
    29,
    'An item named <img src=x> is written unescaped',
    'It would be drawn as markup.',
    'Escape it.',
  ),
  found('nit', 'domain', 'NIT', 16, 16, 'No return type', 'Callers lose type checks.', 'Add one.'),
  { type: 'reviewed', pass: 1, agent: 'security', summary: 'One query can be injected.', failed: false },
  stage('review', 'done'),
  { type: 'merged', finding: 'sql', duplicates: ['sql2'] },
  ...['page', 'list', 'tag', 'nit'].map((finding): EventBody => ({ type: 'merged', finding, duplicates: [] })),
  stage('reduce', 'done'),
  stage('verify', 'running'),
  verified('nit', 'none'),
  vote('sql', 'misread', true, 'The f-string puts the name straight into the query.'),
  vote('sql', 'handled', true, 'Nothing escapes or validates the name.'),
  vote('sql', 'unreachable', true, 'The function is public.'),
  verified('sql', 'upheld'),
  vote('tag', 'misread', false, 'The receipt is plain text.'),
  vote('tag', 'handled', false, 'Nothing draws it as markup.'),
  verified('tag', 'refuted'),
  { type: 'verifying', finding: 'page', skeptics: 3 },
  vote('page', 'misread', true, 'Pages start at 1.'),
  { type: 'call-queued', call: 'b', pass: 1, purpose: 'verify', label: 'skeptic (handled)' },
  {
    type: 'call-progress',
    call: 'b',
    promptRead: 1,
    thought: 'Check the callers.',
    answer: '{"reason": "No caller subtracts',
    tokens: 40,
  },
]

export const FINISHED: EventBody[] = [
  { type: 'call-ended', call: 'b', usage, thoughtCut: false, failure: null },
  vote('page', 'handled', true, 'No caller subtracts one.'),
  vote('page', 'unreachable', true, 'It is the default.'),
  verified('page', 'upheld'),
  {
    type: 'verified',
    finding: 'list',
    verification: { kind: 'unverified', reason: 'Both skeptics ran out of tokens.' },
  },
  stage('verify', 'done'),
  edit('sql', [
    splice('f"SELECT', '"SELECT'),
    splice("'{customer}'", '?'),
    splice('execute(query)', 'execute(query, (customer,))'),
  ]),
  edit('page', [splice('page * PAGE_SIZE', '(page - 1) * PAGE_SIZE')]),
  stage('revise', 'done'),
  stage('review', 'done', 2),
  stage('reduce', 'done', 2),
  {
    type: 'aggregated',
    verdict: 'CHANGES REQUESTED',
    incomplete: ['One finding could not be verified.', 'The domain reviewer failed in pass 2.'],
  },
  {
    type: 'rated',
    rating: {
      confidence: 'medium',
      reason: 'Both blockers are fixed, but one suggestion is open.',
      evidence: ['The code was not run.'],
      escalate: false,
    },
  },
  { type: 'ended', ending: { kind: 'done' } },
]
