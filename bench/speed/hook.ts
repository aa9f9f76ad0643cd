import { execFileSync, spawnSync } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { range, sumBy } from 'es-toolkit'
import { type Bench, type Figure, mediansOf } from './bench'
import { FUNCTIONS } from './samples'

const COMMAND = join(import.meta.dirname, '../cli/crosscheck.js')

function measure(folder: string, extension: string): Figure[] {
  const start = performance.now()
  // The shell's `times` counts the children too, and costs less than a probe in each.
  const { stdout, stderr, status } = spawnSync(
    'sh',
    ['-c', 'trap times EXIT; "$@"', 'sh', process.execPath, COMMAND, 'hook', 'run'],
    {
      cwd: folder,
      env: { ...process.env, CROSSCHECK_HOME: join(folder, '.git/data') },
      encoding: 'utf8',
    },
  )
  const seconds = (performance.now() - start) / 1000
  if ((status !== 0 && status !== 1) || stderr.includes('NOT checked')) throw new Error(`The hook failed.\n${stderr}`)
  const cpu = sumBy(
    [...stdout.matchAll(/(\d+)m([\d.]+)s/g)],
    ([, minutes, rest]) => Number(minutes) * 60 + Number(rest),
  )
  return [
    { name: `A commit to three .${extension} files`, value: seconds, unit: 's', atMost: 2 },
    { name: '  its CPU time', value: cpu, unit: 's', atMost: 2 },
  ]
}

/** The pre-commit check, from its start to its exit, on a commit that adds a faulty function to three files of 200 lines. */
export const hook: Bench = async (folder, { runs }) => {
  const settings = [
    'user.name=Bench',
    'user.email=bench@example.com',
    'commit.gpgSign=false',
    'core.hooksPath=/dev/null',
  ]
  const git = (...args: string[]) =>
    execFileSync('git', [...settings.flatMap((one) => ['-c', one]), ...args], { cwd: folder, stdio: 'pipe' })
  git('init')
  const figures: Figure[] = []
  for (const [extension, write] of Object.entries(FUNCTIONS)) {
    const stage = async (functions: number) => {
      const text = range(functions).map(write).join('')
      // A fault that other files have word for word would be set aside as systemic.
      for (const index of range(3))
        await writeFile(join(folder, `totals${index}.${extension}`), text.replace(/price\b/g, `price${index}`))
      git('add', '.')
    }
    await stage(24)
    git('commit', '--message', 'Start')
    await stage(25)
    figures.push(...(await mediansOf(runs, async () => measure(folder, extension))))
  }
  return figures
}
