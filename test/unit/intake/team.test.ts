import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { resultOf } from '../../../engine/export/result'
import { planGit, planPaste, planPaths } from '../../support/intake'
import { problem, report } from '../../support/scripted-model'
import { repository } from '../engine/git/support'
import { freshHome, request, serviceWith } from '../history/support'

const CONFIG = '.crosscheck/config.toml'
const CODE = 'def half(n):\n    return n / 3\n'
const paths = ({ files }) => files.map(({ path }) => path)

beforeEach(() => void freshHome())

test('every kind of input obeys exclude and include, and an excluded file is never unread', async () => {
  const { root, write, git } = repository({
    [CONFIG]: 'exclude = ["*.xcstrings", "old/"]\ninclude = ["vendor/ours/**"]\n',
  })
  write({
    'a.py': CODE,
    'ui/huge.xcstrings': `${'word '.repeat(1000)}\n`.repeat(5000),
    'old/b.py': CODE,
    'vendor/ours/c.py': CODE,
    'vendor/theirs/d.py': CODE,
  })
  const plans = [await planGit(root), await planPaths(root, ['.'], { exclude: ['.crosscheck'] })]
  git('add', '--all')
  const diff = git('diff', '--cached', '--', '*.py')
  plans.push(await planGit(root, 'staged'), await planPaste(diff, undefined, { root }))
  for (const plan of plans) {
    expect(paths(plan)).toEqual(['a.py', 'vendor/ours/c.py'])
    expect(plan.skipped.filter(({ unread }) => unread)).toEqual([])
    expect(plan.skipped).toContainEqual({ path: expect.stringMatching(/^old/), reason: 'excluded', unread: false })
  }
})

test('an excluded path may be spelled from where the user stands, as the paths beside it are', async () => {
  const { root, write } = repository({})
  write({ 'build/a.py': CODE, 'build/sub/b.py': CODE, 'docs/c.py': CODE })
  const build = join(root, 'build')
  expect(paths(await planGit(build, 'local', { exclude: ['sub/b.py', '../docs'] }))).toEqual(['build/a.py'])
  expect(paths(await planGit(build, 'local', { exclude: ['build/sub'] }))).toEqual(['build/a.py', 'docs/c.py'])
  expect(paths(await planPaths(root, ['build'], { exclude: ['build/sub/*.py', 'build'] }))).toEqual(['a.py'])
  await expect(planGit(root, 'local', { exclude: ['*.py'] })).rejects.toThrow('change --exclude or')
})

test('a change cannot switch off its own review', async () => {
  const { root, write, git, commit } = repository({ 'a.py': 'x = 1\n', [CONFIG]: 'effort = "quick"\n' })
  git('checkout', '--quiet', '-b', 'work')
  write({ 'a.py': CODE, [CONFIG]: 'exclude = ["*.py"]\n' })
  const plans = [await planGit(root), await planPaste(git('diff'), undefined, { root })]
  commit()
  plans.push(await planGit(root, 'branch'), await planGit(root, 'since'))
  for (const plan of plans) {
    expect(paths(plan)).toContain('a.py')
    expect(plan.caveats).toEqual([expect.stringContaining("edits the team's files")])
  }
  expect(plans[2].project.effort).toBe('quick')
})

test.each([
  ['effort = "quick"\nexclude = [oops]\n', /config.toml.*line 2.*in straight quotes/],
  ['exclude = "docs"\n', /exclude: Write a list in square brackets/],
  ['[paths]\nglob = "a"\n', /paths: Start each entry with \[\[paths]]/],
  ['[[paths]]\ndomain = "web"\n', /paths.0.glob: This key is missing/],
  ['mute = ["rufff/S110", "ruff/s110", "ruff/S*"]\n', /mute.0: .*mute.1: .*mute.2: /],
  ['exlude = []\n', /Unknown key "exlude"/],
  ['endpoint = "x"\n', /"endpoint".*each user/],
  ['effort = "hard"\n', /effort: /],
  ['mute = ["S110"]\n', /mute.0: /],
  ['rules = ["../secret.md"]\n', /rules.0: /],
  ['rules = ["GONE.md"]\n', /rules: GONE.md does not exist/],
  ['[[paths]]\nglob = "a"\ndomain = "cooking"\n', /paths.0.domain: /],
])('a mistake is named, but does not stop the change that mends it: %j', async (text, message) => {
  const { root, write } = repository({ [CONFIG]: text })
  write({ 'a.py': CODE })
  await expect(planGit(root)).rejects.toThrow(message)
  await expect(planPaths(root, ['a.py'])).rejects.toThrow(message)
  write({ [CONFIG]: 'effort = "deep"\n' })
  expect((await planGit(root)).caveats).toEqual([expect.stringMatching(message)])
})

test('globs count from the config, for a root below it and a file named alone, unless the review is confined', async () => {
  const { root, write } = repository({
    [CONFIG]:
      'rules = ["docs/STYLE.md"]\n[[paths]]\nglob = "app/strategies/**"\ndomain = "trading"\ninstructions = "Closed candles only."\n',
    'docs/STYLE.md': 'Be brief.',
    'AGENTS.md': 'Be long.',
  })
  write({ 'app/strategies/a.py': CODE })
  const app = join(root, 'app')
  for (const plan of [await planGit(root, 'local', { root: app }), await planPaths(app, ['strategies/a.py'])]) {
    expect(plan.files).toMatchObject([{ path: 'strategies/a.py', domain: 'trading' }])
    expect(plan.project.rules).toMatchObject([{ text: 'Be brief.' }, { files: ['strategies/a.py'] }])
  }
  const confined = { root: app, isConfined: true }
  for (const plan of [await planGit(root, 'local', confined), await planPaths(app, ['strategies/a.py'], confined)])
    expect(plan).toMatchObject({ files: [{ domain: 'python' }], project: { rules: [] } })
  expect((await planGit(root, 'local', { domain: 'web' })).files[0].domain).toBe('web')
})

test("the config's effort, instructions and muted rules reach the review, and the user's effort wins", async () => {
  const { root, write } = repository({
    [CONFIG]:
      'effort = "quick"\nmute = ["ruff/B006"]\n[[paths]]\nglob = "*.py"\ninstructions = "Closed candles only."\n',
  })
  write({ 'a.py': 'def add(item, basket=[]):\n    basket.append(item)\n' })
  const { service, model } = serviceWith({})
  const input = { kind: 'git', cwd: root, target: { kind: 'local' } }
  const state = await service.start(request({ input, effort: undefined })).done
  expect(state.plan.agents).toEqual(['correctness', 'domain'])
  expect(resultOf(state)).toMatchObject({ findings: [], set_aside: [{ reason: expect.stringContaining('mutes') }] })
  expect(model.calls[0].prompt.shared).toContain('Closed candles only.')
  expect((await planGit(root, 'local', { effort: 'standard' })).agents).toContain('compliance')
})

async function dismissedForTeam() {
  const made = repository({ 'README.md': 'A shop.\n' })
  made.write({ 'src/a.py': CODE })
  const script = { review: () => report(problem({ quote: 'return n / 3', title: 'Divides by three' })) }
  const review = async (input = { kind: 'git', cwd: made.root, target: { kind: 'local' } }) => {
    freshHome()
    const { service, model } = serviceWith(script)
    const state = await service.start(request({ input, revise: false })).done
    return { service, model, id: state.id, result: resultOf(state) }
  }
  const { service, id, result } = await review()
  const finding = result.findings[0].id
  const dismiss = (reason) => service.triage(id, (it) => it.dismiss(finding, reason, true))
  const restore = () => service.triage(id, (it) => it.restore(finding))
  return { ...made, review, dismiss, restore, folder: join(made.root, '.crosscheck/dismissals') }
}

test("a team's dismissal holds for everyone once it is in the base, and only at its own place", async () => {
  const { root, outside, folder, git, write, review, dismiss } = await dismissedForTeam()
  await expect(dismiss(' ')).rejects.toThrow('needs a reason')
  await dismiss('Thirds are meant')
  const [name] = readdirSync(folder)
  const text = readFileSync(join(folder, name), 'utf8')
  expect(text).toContain('file = "src/a.py"\ntitle = "Divides by three"\nreason = "Thirds are meant"')
  expect(text).not.toContain(outside)
  const local = { kind: 'git', cwd: root, target: { kind: 'local' } }
  expect((await review(local)).result.findings).toMatchObject([{ file: 'src/a.py' }])

  git('add', '.crosscheck')
  git('commit', '--quiet', '-m', 'Dismiss')
  write({ 'src/a.py': `import os\n\n${CODE}` })
  for (const input of [local, { kind: 'paths', paths: ['a.py'], cwd: join(root, 'src') }]) {
    const { result } = await review(input)
    expect(result).toMatchObject({ findings: [], set_aside: [{ reason: expect.stringContaining('Thirds are meant') }] })
  }
  write({ 'src/a.py': CODE.replace('half', 'quarter') + CODE })
  expect((await review(local)).result.findings).toMatchObject([{ line: 2 }])
})

test('restoring takes the file back, and none is written through a link', async () => {
  const first = await dismissedForTeam()
  await first.dismiss('Meant')
  await first.restore()
  expect(readdirSync(first.folder)).toEqual([])

  const { root, outside, dismiss } = await dismissedForTeam()
  symlinkSync(outside, join(root, '.crosscheck'))
  await expect(dismiss('Meant')).rejects.toThrow('is a link')
})
