import { execFileSync } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { range } from 'es-toolkit'
import { type Bench, type Figure, mediansOf } from './bench'
import { measureCommand } from './measure-command'
import { FUNCTIONS } from './samples'

/** The pre-commit check, from its start to its exit, on a commit that adds three files of 200 lines. */
export const hook: Bench = async (folder, { runs }) => {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, stdio: 'pipe' })
  git('init')
  const figures: Figure[] = []
  for (const [extension, write] of Object.entries(FUNCTIONS)) {
    const names = range(3).map((index) => `totals${index}.${extension}`)
    for (const name of names) await writeFile(join(folder, name), range(25).map(write).join(''))
    git('read-tree', '--empty')
    git('add', ...names)
    const measure = async (): Promise<Figure[]> => {
      const { seconds, cpuSeconds, stderr, status } = await measureCommand(folder, ['hook', 'run'])
      if (status > 1 || stderr.includes('NOT checked')) throw new Error(`The hook failed.\n${stderr}`)
      return [
        { name: `A commit of three .${extension} files`, value: seconds, unit: 's', atMost: 2 },
        { name: '  its CPU time', value: cpuSeconds, unit: 's' },
      ]
    }
    figures.push(...(await mediansOf(runs, measure)))
  }
  return figures
}
