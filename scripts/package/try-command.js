import { deepStrictEqual, ok, strictEqual } from 'node:assert'
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** A problem for each analyser. Swift's needs a grammar that is loaded from a file of its own. */
const PLANTED = {
  'orders.py': 'ruff/S608',
  'count.js': 'biome/noConstAssign',
  'CartView.swift': 'ast-grep/force-try',
}

/**
 * Throws unless an installed command, run away from the checkout, reviews with every analyser and keeps a history.
 * @param {string} program @param {string[]} leadingArgs
 */
export function tryCommand(program, ...leadingArgs) {
  const cwd = mkdtempSync(join(tmpdir(), 'crosscheck-try-'))
  try {
    for (const file of ['orders.py', 'CartView.swift']) cpSync(join('examples', file), join(cwd, file))
    // Biome finds only nits in the examples, and a review of this size leaves nits out.
    writeFileSync(join(cwd, 'count.js'), 'const count = 0\ncount += 1\n')
    const args = [...leadingArgs, 'review', ...Object.keys(PLANTED), '--model', 'none', '--format', 'json']
    const env = { ...process.env, CROSSCHECK_HOME: join(cwd, 'home'), OPENCLAW_LLM_ENDPOINT: undefined }
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: 'utf8', timeout: 120_000 })
    strictEqual(status, 1, `${program} did not request changes (status ${status}):\n${error ?? stderr}`)

    /** @type {{ findings: { file: string, rule: string }[] }} */
    const { findings } = JSON.parse(stdout)
    const missed = Object.entries(PLANTED).filter(
      ([file, rule]) => !findings.some((it) => it.file === file && it.rule === rule),
    )
    deepStrictEqual(missed, [], `${program} missed ${missed.join(' and ')}:\n${stderr}`)
    ok(existsSync(join(cwd, 'home/history/history.db')), `${program} kept no history:\n${stderr}`)

    const input = readFileSync(join(cwd, 'orders.py'))
    const paste = spawnSync(program, [...leadingArgs, 'review', '-', '--dry-run'], {
      cwd,
      env,
      input,
      encoding: 'utf8',
      timeout: 120_000,
    })
    ok(paste.stdout.includes('paste.py'), `${program} did not find a paste's language:\n${paste.stderr}`)
    console.log(`${program} reviews.`)
  } finally {
    rmSync(cwd, { recursive: true, force: true })
  }
}
