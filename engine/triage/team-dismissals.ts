import { createHash } from 'node:crypto'
import { lstat, mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { stringify } from 'smol-toml'
import { replaceFile } from '../../platform/replace-file'
import { CrosscheckError, messageOf } from '../../shared/errors'
import type { Aside, Finding, Report } from '../../shared/finding'
import { splitLines, squashed } from '../../shared/lines'
import type { Plan } from '../../shared/source'
import { TEAM_CONFIG, TEAM_DISMISSALS, TEAM_FOLDER, type TeamDismissal } from '../../shared/team'
import { isSameAgain } from './same-again'

const HEADING = '# Crosscheck sets this finding aside for everyone. Delete the file to have it reported again.'
const NAME_LENGTH = 48
const LINE_LENGTH = 120

const lineAbove = (text: string, { lines }: Report): string | undefined =>
  lines
    ? (
        splitLines(text)
          .slice(0, lines.line - 1)
          .findLast((line) => line.trim()) ?? ''
      )
        .trim()
        .slice(0, LINE_LENGTH)
    : undefined

/** Returns the path of the file written. `file` counts from `project`, and `text` is what that file held. */
export async function writeTeamDismissal(
  { project, file }: { project: string; file: string },
  text: string,
  finding: Finding,
  reason: string,
): Promise<string> {
  if (!project)
    throw new CrosscheckError('usage', 'Pasted code belongs to no project, so there is no team to dismiss it for.')
  if (!reason)
    throw new CrosscheckError('usage', 'A dismissal for the team needs a reason, for those who read it later.')
  const { title, tier, description } = finding
  const source = finding.reports.find((report) => report.rule && report.file === finding.file) ?? finding
  const [rule, quote, after] = [source.rule?.id, source.quote.trim(), lineAbove(text, source)]
  const dismissal: TeamDismissal = { file, title, reason, tier, rule, quote, after, description }
  const slug = title
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, NAME_LENGTH)
    .replace(/^-|-$/g, '')
  const digest = createHash('sha256').update(JSON.stringify(dismissal)).digest('hex').slice(0, 8)
  const name = `${TEAM_DISMISSALS}/${slug || 'finding'}-${digest}.toml`
  for (const part of [TEAM_FOLDER, TEAM_DISMISSALS, name]) {
    if ((await lstat(join(project, part)).catch(() => null))?.isSymbolicLink())
      throw new CrosscheckError('usage', `${part} is a link, which is not followed. Remove the link.`)
  }
  try {
    await mkdir(join(project, TEAM_DISMISSALS), { recursive: true })
    replaceFile(join(project, name), `${HEADING}\n${stringify(dismissal).trimEnd()}\n`)
  } catch (cause) {
    throw new CrosscheckError('storage', `${name} cannot be written: ${messageOf(cause)}`, { cause })
  }
  return join(project, name)
}

function covers(
  { tier, title, description, quote, after, rule }: TeamDismissal,
  report: Report,
  text: string,
): boolean {
  if (tier === 'NIT' && report.tier !== 'NIT') return false
  const old = { id: 'team', pass: 1, agent: '', file: report.file, suggestion: '', tier, title, description, quote }
  const lines = quote ? report.lines : null
  if (!isSameAgain({ ...old, lines, rule: rule ? { id: rule, certain: false } : undefined }, report)) return false
  const hasTwins = quote !== '' && squashed(text).split(squashed(quote)).length > 2
  return !hasTwins || after === undefined || squashed(after) === squashed(lineAbove(text, report) ?? after)
}

/** Why the team's config or dismissals set this report aside, if they do. */
export function teamAsideFor({ files, project: { muted, dismissals = [] } }: Plan, report: Report): Aside | undefined {
  if (report.rule && muted?.includes(report.rule.id))
    return { kind: 'dismissed', reason: `${TEAM_CONFIG} mutes this rule.` }
  const file = dismissals.length > 0 ? files.find(({ path }) => path === report.file) : undefined
  const found =
    file && dismissals.find((one) => one.file === (file.realPath ?? file.path) && covers(one, report, file.text))
  return found && { kind: 'dismissed', reason: `The team dismissed it: ${found.reason} (${found.source})` }
}
