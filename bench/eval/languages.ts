import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { extname } from 'node:path'
import { groupBy, sortBy } from 'es-toolkit'
import { reasonByPath } from '../../engine/intake/skip'
import { readPaste } from '../../engine/intake/text'
import { languageOfPath } from '../../engine/workspace/language'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { MAX_FILE_BYTES } from '../../shared/limits'
import { splitLines } from '../../shared/lines'
import { outOf, table } from './table'

/** A file's extension is its label. `.h` is left out, since three languages share it. */
const LABELLED = /\.(py|[jt]sx?|swift|go|rs|java|kt|cs|c|cc|cpp|rb|php|sql|sh|ya?ml|html|css|json|md)$/
const EXCERPTS_A_FILE = 3

/** An excerpt of TypeScript is often valid JavaScript, and the same analysers read both. */
const familyOf = (language = 'none') => (/^(typescript|tsx|jsx)$/.test(language) ? 'javascript' : language)

const git = (repository: string, ...args: string[]) =>
  execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' })

const hashOf = (text: string) => createHash('sha256').update(text).digest().readUInt32BE()

interface Sampling {
  readonly lines: number
  readonly each: number
}

/** Hashes choose the files and the places in them, so a run can be repeated. */
function* excerptsOf(files: readonly { repository: string; path: string }[], length: number) {
  const shuffled = sortBy(files, [({ path }) => hashOf(path)])
  for (let round = 0; round < EXCERPTS_A_FILE; round++) {
    for (const { repository, path } of shuffled) {
      const lines = splitLines(git(repository, 'show', `HEAD:${path}`))
      const stretches = Math.floor(lines.length / length)
      if (round >= stretches) continue
      const start = ((hashOf(path) + round) % stretches) * length
      const text = lines.slice(start, start + length).join('')
      // With a fence, it could as well be a chat answer.
      if (text.trim() && !(path.endsWith('.md') && /```|~~~/.test(text))) yield { place: `${path}:${start + 1}`, text }
    }
  }
}

async function languageOfPaste(text: string): Promise<string | undefined> {
  try {
    return (await readPaste({ text })).files[0]?.language
  } catch (error) {
    if (error instanceof CrosscheckError && error.code === 'input') return 'refused'
    throw error
  }
}

function filesOf(repository: string) {
  try {
    return git(repository, 'ls-tree', '-rlz', 'HEAD')
      .split('\0')
      .flatMap((entry) => {
        const [, bytes, path = ''] = /^100\d+ blob \w+ +(\d+)\t(.+)$/.exec(entry) ?? []
        const isSource = LABELLED.test(path) && !reasonByPath(path, 'found') && Number(bytes) <= MAX_FILE_BYTES
        return isSource ? [{ repository, path }] : []
      })
  } catch (cause) {
    throw new CrosscheckError('usage', `${repository} is not a git repository with a commit. ${messageOf(cause)}`)
  }
}

/**
 * The figures in docs/inputs.md are from rack/rack, guzzle/guzzle, square/okio, serilog/serilog, gin-gonic/gin,
 * sharkdp/hyperfine, ninja-build/ninja, redis/hiredis, google/gson, pallets/flask, dockersamples/example-voting-app,
 * miniflux/v2, pmndrs/zustand, expressjs/express, pgpartman/pg_partman, acmesh-official/acme.sh and
 * Ranchero-Software/NetNewsWire. Tune on none of them.
 */
export async function scoreLanguages(repositories: readonly string[], { lines, each }: Sampling) {
  const byLanguage = groupBy(repositories.flatMap(filesOf), ({ path }) =>
    familyOf(languageOfPath(`file${extname(path)}`)),
  )
  const languages = []
  for (const [language, files] of Object.entries(byLanguage)) {
    const misses = []
    let excerpts = 0
    for (const { place, text } of excerptsOf(files, lines)) {
      const guess = familyOf(await languageOfPaste(text))
      if (guess !== language) misses.push({ place, guess, text })
      if (++excerpts === each) break
    }
    if (excerpts > 0) languages.push({ language, excerpts, misses })
  }
  return { lines, languages: sortBy(languages, ['language']) }
}

export function languagesText({ languages }: Awaited<ReturnType<typeof scoreLanguages>>): string {
  const all = languages.reduce((sum, { excerpts }) => sum + excerpts, 0)
  const missed = languages.flatMap(({ misses }) => misses).length
  return table([
    ['Language', 'Right', 'Taken for'],
    ...languages.map(({ language, excerpts, misses }) => [
      language,
      outOf(excerpts - misses.length, excerpts),
      misses.map(({ guess }) => guess).join(', '),
    ]),
    ['All', outOf(all - missed, all), ''],
  ])
}
