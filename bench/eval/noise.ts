import { basename, resolve } from 'node:path'
import { countBy, orderBy, sortBy, sumBy } from 'es-toolkit'
import { z } from 'zod'
import { CrosscheckError } from '../../shared/errors'
import { splitLines } from '../../shared/lines'
import type { ReviewRequestInput } from '../../shared/request'
import { confirmedFindings } from '../../shared/state'
import { analyseAlone } from './analysers'
import { readJsonLines } from './data'
import { digestOf } from './programs'
import { howMany, outOf, table } from './table'

/** Lines that no rule reads would flatter the rates. */
const LANGUAGES_WITH_RULES = ['python', 'javascript', 'typescript', 'tsx', 'swift']

const Label = z.object({ project: z.string(), file: z.string(), line: z.int(), rule: z.string(), worth: z.boolean() })
type Label = z.infer<typeof Label>

const keyOf = ({ project, file, line, rule }: Omit<Label, 'worth'>) => JSON.stringify([project, file, line, rule])

async function measure(folder: string, staged: boolean, labels: ReadonlyMap<string, boolean>, signal: AbortSignal) {
  const project = basename(resolve(folder))
  const input: ReviewRequestInput['input'] = staged
    ? { kind: 'git', cwd: resolve(folder), target: { kind: 'staged' } }
    : { kind: 'paths', paths: [resolve(folder)] }
  const state = await analyseAlone({ input, smallDiff: false, systemicCheck: false }, signal)
  const files = state.plan?.files.filter(({ language }) => LANGUAGES_WITH_RULES.includes(language)) ?? []
  if (files.length === 0) throw new CrosscheckError('input', `${folder} holds no code in a language that has rules.`)
  const findings = confirmedFindings(state).map(({ file, lines, rule, tier, title, quote, reports }) => {
    const place = { project, file, line: lines?.line ?? 0, rule: rule?.id ?? '' }
    const places = reports.flatMap((report) => report.lines?.line ?? [])
    return { ...place, tier, title, quote, places, worth: labels.get(keyOf(place)) ?? null }
  })
  return { project, lines: sumBy(files, ({ text }) => splitLines(text).length), findings }
}

type Measured = Awaited<ReturnType<typeof measure>>

function ratesOf({ project, lines, findings }: Measured) {
  const blockers = howMany(findings, ({ tier }) => tier === 'BLOCKER')
  return {
    project,
    lines,
    findings: findings.length,
    places: sumBy(findings, ({ places }) => places.length),
    perThousandLines: (1000 * findings.length) / lines,
    blockers,
    linesPerBlocker: blockers > 0 ? Math.round(lines / blockers) : null,
    labelled: howMany(findings, ({ worth }) => worth !== null),
    worthRaising: howMany(findings, ({ worth }) => worth),
  }
}

interface NoiseFlags {
  readonly labels?: string
  /** Each folder is a repository with no commit, whose files are all staged. */
  readonly staged?: boolean
  /** How many findings to list; true for all. */
  readonly list?: number | true
}

/**
 * What a review of each folder with no model raises. Nits do not count: a review of that size sets them aside.
 *
 * The figures in docs/quality.md are from the Python, JavaScript, TypeScript and Swift files, tests included, and the
 * Xcode settings of these projects, each in a folder that is named after its repository.
 * - Swift: milanvarady/Applite@9f7897c, alienator88/Pearcleaner@7724df7, ejbills/DockDoor@f80d0576,
 *   tisfeng/Easydict@db250b32, TortugaPower/BookPlayer@be365147, coteditor/CotEditor@611b0ce5c,
 *   weiran/Hackers@ffea336a
 * - Python: LibreTranslate/LibreTranslate@39429cb, MobSF/Mobile-Security-Framework-MobSF@62563ca4,
 *   OctoPrint/OctoPrint@744c83596, simonw/datasette@481df7ff, LibrePhotos/librephotos@e675a0d,
 *   getredash/redash@ca79fe988, music-assistant/server@a80940c9
 * - TypeScript: Mintplex-Labs/anything-llm@72aabbd15, baptisteArno/typebot.io@830ba7139,
 *   AmruthPillai/Reactive-Resume@91c8624d, upscayl/upscayl@a00d55f, nukeop/nuclear@d030cc10d,
 *   stackblitz-labs/bolt.diy@2e254ac1, AykutSarac/jsoncrack.com@3c9af69e,
 *   Heroic-Games-Launcher/HeroicGamesLauncher@37a9bef67
 */
export async function scoreNoise(
  folders: readonly string[],
  { labels, list, staged = false }: NoiseFlags,
  signal: AbortSignal,
) {
  const labelled = labels ? await readJsonLines(labels, Label) : []
  const worth = new Map(labelled.map((label) => [keyOf(label), label.worth]))
  const projects: Measured[] = []
  for (const folder of folders) projects.push(await measure(folder, staged, worth, signal))
  const findings = projects.flatMap((project) => project.findings)
  // In the order of their digests, so that nobody chooses the sample.
  const sample = sortBy(findings, [(finding) => digestOf(keyOf(finding))]).slice(
    0,
    list === true ? undefined : (list ?? 0),
  )
  return {
    projects: projects.map(ratesOf),
    total: ratesOf({ project: 'All', lines: sumBy(projects, ({ lines }) => lines), findings }),
    byRule: countBy(findings, ({ rule }) => rule),
    listed: sortBy(sample, ['project', 'rule', 'file', 'line']),
  }
}

export function noiseText({ projects, total, byRule, listed }: Awaited<ReturnType<typeof scoreNoise>>): string {
  const rates = table([
    ['Project', 'Lines', 'Findings', 'Places', 'Per 1,000 lines', 'Blockers', 'Lines per blocker', 'Worth raising'],
    ...(projects.length > 1 ? [...projects, total] : projects).map((it) => [
      it.project,
      it.lines,
      it.findings,
      it.places,
      it.perThousandLines.toFixed(2),
      it.blockers,
      it.linesPerBlocker ?? '-',
      it.labelled > 0 ? outOf(it.worthRaising, it.labelled) : '-',
    ]),
  ])
  const findings = listed.map(
    ({ project, file, places, tier, rule, title, quote }) =>
      `${project}: ${file}:${places.join(',')} ${tier} ${rule}: ${title}\n    ${quote.trim().split('\n')[0]?.slice(0, 160)}\n`,
  )
  const rules = table(orderBy(Object.entries(byRule), [([, times]) => times], ['desc']))
  return [rates, rules, findings.join('')].filter(Boolean).join('\n')
}
