// `npm run check:command`: installs the command outside the checkout, from a tarball and from git, and tries each.
import { strictEqual } from 'node:assert'
import { execFileSync } from 'node:child_process'
import { accessSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { escapeRegExp } from 'es-toolkit'
import manifest from '../../package.json' with { type: 'json' }
import { tryCommand } from './try-command.js'

/** @param {string} program @param {string[]} args */
const run = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 'ignore', 'inherit'] })

/** @param {string[]} args */
const npm = (...args) => run('npm', ...args, '--loglevel=error', '--prefer-offline', '--no-audit')

/** @param {string} program @param {string} installed the package's folder */
function check(program, installed) {
  tryCommand(program)
  for (const path of ['out/cli/NOTICES.txt', 'out/renderer/index.html', 'LICENSE', 'SKILL.md']) {
    accessSync(join(installed, path))
  }
}

/** A working day: for each file, the start of the names of its tests that run the command. */
const DAILY_TESTS = {
  'test/system/daily/hook.test.ts': ['only a finding stops a commit'],
  'test/system/daily/daily.test.ts': ['a conversation has the evidence', 'watch reviews a commit'],
  'test/system/daily/mcp.test.ts': ["the SDK's client drives a whole review"],
  'test/system/prove/reports.test.ts': ['the command runs a reproduction'],
}

/** @param {string} program @param {string} report where the results are written */
function testDailyUse(program, report) {
  const names = Object.values(DAILY_TESTS).flat()
  const pattern = names.map(escapeRegExp).join('|')
  const options = ['--project=system', '--reporter=default', '--reporter=json', `--outputFile=${report}`]
  execFileSync('npx', ['vitest', 'run', ...Object.keys(DAILY_TESTS), ...options, '-t', pattern], {
    stdio: 'inherit',
    env: { ...process.env, CROSSCHECK_TEST_COMMAND: program },
  })
  const { numPassedTests } = JSON.parse(readFileSync(report, 'utf8'))
  strictEqual(numPassedTests, names.length, 'A test in DAILY_TESTS was renamed or skipped.')
}

/** @param {string} folder */
function checkTarball(folder) {
  npm('pack', '--pack-destination', folder)
  const tarball = join(folder, `${manifest.name}-${manifest.version}.tgz`)
  npm('install', '--global', '--ignore-scripts', '--prefix', folder, tarball)
  check(join(folder, 'bin/crosscheck'), join(folder, 'lib/node_modules/crosscheck'))
  testDailyUse(join(folder, 'bin/crosscheck'), join(folder, 'tests.json'))
}

/** Not `--global`, with which npm cannot install any package that it must build. @param {string} folder */
function checkGitUrl(folder) {
  // A repository of its own, so that uncommitted work is checked too.
  const repository = join(folder, 'crosscheck.git')
  const git = ['--git-dir', repository, '--work-tree', '.', '-c', 'user.name=check', '-c', 'user.email=check@invalid']
  run('git', 'init', '--quiet', '--bare', repository)
  run('git', ...git, 'add', '--all')
  run('git', ...git, 'commit', '--no-gpg-sign', '--no-verify', '--message', 'The working tree')
  npm('install', '--prefix', folder, `git+file://${repository}`)
  check(join(folder, 'node_modules/.bin/crosscheck'), join(folder, 'node_modules/crosscheck'))
}

for (const checkIn of [checkTarball, checkGitUrl]) {
  const folder = mkdtempSync(join(tmpdir(), 'crosscheck-install-'))
  try {
    checkIn(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
