import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CrosscheckError } from '../../shared/errors'
import type { Program } from './programs'

const SECONDS = 5
const MEBIBYTES = 1024
const COMMAND_NOT_FOUND = 127

export const RUNS_CODE_NOTICE =
  `This runs the data's code and model-written code on this machine, with your permissions and no sandbox. ` +
  `Each run gets ${SECONDS} s and ${MEBIBYTES} MiB (on macOS, Python's memory cannot be limited).`

const RUNNERS = {
  python: {
    file: 'program.py',
    command: ['sh', '-c', `ulimit -v ${MEBIBYTES * 1024} 2>/dev/null; exec python3 -I "$0"`],
    print: 'print',
  },
  javascript: {
    file: 'program.cjs',
    command: [process.execPath, `--max-old-space-size=${MEBIBYTES}`],
    print: ';console.log',
  },
} as const

/** Running out of time or memory is a failure, and so is exiting before the tests have ended. */
export async function passesTests({ language, tests }: Program, code: string): Promise<boolean> {
  const { file, command, print } = RUNNERS[language]
  const [executable, ...args] = command
  const lastWord = randomUUID()
  const cwd = await mkdtemp(join(tmpdir(), 'crosscheck-eval-'))
  try {
    await writeFile(join(cwd, file), `${code}\n${tests}\n${print}('${lastWord}')\n`)
    // No environment but the path: the endpoint's key is in ours.
    const options = { cwd, env: { PATH: process.env.PATH }, timeout: SECONDS * 1000, killSignal: 'SIGKILL' } as const
    return await new Promise((resolve, reject) => {
      execFile(executable, [...args, file], options, (error, stdout, stderr) => {
        if (error?.code === COMMAND_NOT_FOUND && /python3.*not found/.test(stderr)) {
          reject(new CrosscheckError('usage', 'The Python programs need python3. Install it, and run this again.'))
        } else resolve(!error && stdout.includes(lastWord))
      }).stdin?.end()
    })
  } finally {
    await rm(cwd, { recursive: true, force: true })
  }
}
