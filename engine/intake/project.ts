import { basename, join, posix, resolve } from 'node:path'
import { uniq, uniqBy } from 'es-toolkit'
import { dataFolder } from '../../platform/data-folder'
import { toLf } from '../../shared/lines'
import type { ReviewRequest } from '../../shared/request'
import type { ProjectContext, Skipped, SourceFile } from '../../shared/source'
import { type Briefs, briefsOnDisk } from './briefs'
import { readFacts, targetsReader } from './facts'
import { foldersDownTo, pathFromTop, topOf } from './folders'

const RULE_FILES = ['AGENTS.md', 'CLAUDE.md', 'REVIEW.md']
const REVIEWERS_FOLDER = '.crosscheck/reviewers'

/** Empty if there is no such file. One that cannot be read is added to `skipped`, since the review depends on it. */
async function readMarkdown(briefs: Briefs, path: string, skipped: Skipped[]): Promise<string> {
  const read = await briefs.read(path)
  if (typeof read === 'string') return toLf(read)
  skipped.push({ path, ...read })
  return ''
}

async function readRules(
  briefs: Briefs,
  folders: readonly string[],
  skipped: Skipped[],
): Promise<ProjectContext['rules']> {
  const rules: ProjectContext['rules'] = []
  for (const folder of folders) {
    for (const name of RULE_FILES) {
      const source = posix.join(folder, name)
      // A line such as `@AGENTS.md` imports a file that is read anyway.
      const text = (await readMarkdown(briefs, source, skipped))
        .replace(/^@(\.\/)?(AGENTS|CLAUDE|REVIEW)\.md[ \t]*$/gm, '')
        .trim()
      const applies = (rule: { folder: string }) => !rule.folder || `${folder}/`.startsWith(`${rule.folder}/`)
      if (text && !rules.some((rule) => rule.text === text && applies(rule))) rules.push({ source, folder, text })
    }
  }
  return rules
}

/** Where a project would keep this reviewer's brief. */
export const reviewerFileOf = (name: string): string => `${REVIEWERS_FOLDER}/${name}.md`

async function readReviewers(briefs: Briefs, folder: string, skipped: Skipped[]): Promise<ProjectContext['reviewers']> {
  const reviewers: ProjectContext['reviewers'] = []
  for (const name of (await briefs.namesIn(folder)).sort()) {
    if (!/^[^.].*\.md$/.test(name) || /^readme\.md$/i.test(name)) continue
    const text = await readMarkdown(briefs, posix.join(folder, name), skipped)
    // Agent files written for other tools open with YAML front matter.
    const brief = text.replace(/^--- *\n[\w-]+:[\s\S]*?\n--- *(\n|$)/, '').trim()
    if (brief) reviewers.push({ name: basename(name, '.md'), brief })
  }
  return reviewers
}

/**
 * `paths` are the reviewed files, relative to the root. For a change in a part of a repository, `prefix` leads from
 * the repository's top to the root, and what the folders above say applies too.
 */
export async function readProject(
  root: string | null,
  paths: readonly string[],
  request: ReviewRequest,
  prefix = '',
  teamRules?: ProjectContext['rules'],
  committed?: Briefs,
): Promise<ProjectContext & { skipped: Skipped[] }> {
  const skipped: Skipped[] = []
  const text = request.rules?.trim()
  const given = text === undefined ? teamRules : text ? [{ source: 'the request', folder: '', text }] : []
  const personal = await readReviewers(briefsOnDisk(join(dataFolder(), 'reviewers')), '', skipped)
  if (root === null) return { root, rules: [...(given ?? [])], facts: [], reviewers: personal, skipped }
  const top = topOf(root, prefix)
  const briefs = committed ?? briefsOnDisk(top)
  const chains = uniqBy([...paths], posix.dirname).map((path) => foldersDownTo(prefix + path))
  const rules = given ?? (await readRules(briefs, uniq(['', ...chains.flat()]).sort(), skipped))
  const added = []
  for (const folder of uniq([prefix, '']))
    added.push(...(await readReviewers(briefs, folder + REVIEWERS_FOLDER, skipped)))
  return {
    root: resolve(root),
    rules: rules.map((rule) => ({ ...rule, folder: rule.folder.slice(prefix.length) })),
    facts: await readFacts(top, chains.length > 0 ? chains : [['']]),
    // The user's own come first, so that someone else's repository cannot replace them.
    reviewers: uniqBy([...personal, ...added], ({ name }) => name),
    skipped,
  }
}

/** The files, with their deployment targets on those in Swift. */
export function withTargets(root: string | null, files: readonly SourceFile[], prefix = ''): Promise<SourceFile[]> {
  const targetsOf = root === null ? null : targetsReader(topOf(root, prefix))
  return Promise.all(
    files.map(async (file) => {
      const targets = file.language === 'swift' && (await targetsOf?.(foldersDownTo(pathFromTop(file, prefix))))
      return targets ? { ...file, targets } : file
    }),
  )
}
