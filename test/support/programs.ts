import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { crosscheck, scratchFolder } from './command'
import { temporaryRepository } from './repository'
import { scriptedEndpoint } from './scripted-endpoint'
import { edit, problem, report, vote } from './scripted-model'

const CODE = 'def mean(values):\n    total = sum(values)\n    return total / len(values)\n'
const COMMANDS = [
  '',
  'review',
  'doctor',
  'browser',
  'models',
  ...['list', 'pull', 'use', 'check', 'remove'].map((name) => `models ${name}`),
]
const REQUESTS = {
  'draft.json': { task: 'Average', draft: CODE, domain: 'python', num_passes: 1, maxTime: 600 },
  'code.json': {
    code: CODE,
    mode: 'file',
    agents: [{ name: 'security' }],
    projectRoot: '.',
    claudeMd: 'Be brief',
    changedFiles: 'mean.py',
    smallDiff: true,
    systemicCheck: false,
  },
  'change.json': { projectRoot: '.', mode: 'local-review' },
}

/** Each name in a JSON value, with the names above it and the type of what it holds. */
function namesIn(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => namesIn(item, `${path}[]`))
  // The summary's names are those of the reviewers that were chosen.
  if (value === null || path === '.summary') return [path]
  if (typeof value !== 'object') return [path, `${path}: ${typeof value}`]
  return [path, ...Object.entries(value).flatMap(([name, inner]) => namesIn(inner, `${path}.${name}`))]
}

/** What a program that calls the command can depend on: by use, its exit status and the names that it prints. */
export async function whatProgramsSee() {
  const server = await scriptedEndpoint({
    review: ({ shared }) =>
      shared.includes('len(values)')
        ? report(
            problem({ title: 'Divides by zero', quote: 'total / len(values)' }),
            problem({ title: 'Sums wrongly', quote: 'total = sum(values)', tier: 'SUGGESTION' }),
          )
        : report(),
    vote: ({ ask }) => vote(!ask.includes('Sums wrongly')),
    edit: () => edit(['    return total / len(values)', '    return total / max(len(values), 1)']),
  })
  const { root, outside, git, write, commit, remove } = temporaryRepository({ 'clean.py': 'x = 1\n' })
  git('switch', '--create', 'work')
  commit({ 'mean.py': CODE })
  git('update-ref', 'refs/pull/7/head', 'HEAD')
  write({ 'new.py': CODE, 'yarn.lock': 'a\n' })
  git('add', 'new.py')
  const requests = scratchFolder(
    Object.fromEntries(Object.entries(REQUESTS).map(([name, request]) => [name, JSON.stringify(request)])),
  )
  const model = `--endpoint ${server.url} --trust-model --passes 1`
  const uses = [
    ...COMMANDS.map((command) => `${command} --help`),
    ...['mean.py', '-', '--local', '--staged', '--branch main', '--pr 7'].map(
      (input) => `review ${input} MODEL --format json`,
    ),
    ...Object.keys(REQUESTS).map((name) => `review --request REQUESTS/${name} MODEL --format json`),
    'review clean.py MODEL --format json --task Count --domain general --effort quick --seed 1 --no-cache --no-revise --root . --test-command true',
    'review mean.py MODEL --format sarif',
    'review --local --dry-run --format json',
    'review clean.py --model none --format json',
    'review missing.py --model none',
    'review --no-such-flag',
    'models list --format json',
    'review mean.py MODEL --write',
  ]
  const seen = {}
  try {
    for (const use of uses) {
      const args = use.replace('MODEL', model).replace('REQUESTS', requests).trim().split(' ')
      const { status, stdout, stderr } = await crosscheck(args, { cwd: root, input: CODE, env: { HOME: outside } })
      const names = /^[[{]/.test(stdout)
        ? namesIn(JSON.parse(stdout))
        : use.endsWith('--help')
          ? stdout.match(/--[a-z][\w-]+|(?<=^ {2})[a-z]+(?= +[[<]| {2})|(?<=")[a-z]+(?=")/gm)
          : []
      seen[use] = { status, isAllRead: !stderr.includes('Ignored in the request'), names: [...new Set(names)].sort() }
    }
    return { ...seen, written: { status: 0, isAllRead: true, names: [readFileSync(join(root, 'mean.py'), 'utf8')] } }
  } finally {
    remove()
    await server.close()
  }
}
