import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, isAbsolute, join, posix, relative, resolve } from 'node:path'
import { uniq, uniqBy } from 'es-toolkit'
import { pathInside } from '../../platform/confine'
import { dataFolder } from '../../platform/data-folder'
import { Unreadable } from '../../shared/errors'
import { toLf } from '../../shared/lines'
import type { ReviewRequest } from '../../shared/request'
import type { ProjectContext, Skipped, SourceFile } from '../../shared/source'
import { readFacts, targetsReader } from './facts'
import { readTextFile } from './read-file'

const RULE_FILES = ['AGENTS.md', 'CLAUDE.md', 'REVIEW.md']
const REVIEWERS_FOLDER = '.crosscheck/reviewers'

/** `a/b/c.py` gives the root (an empty string), `a` and `a/b`. */
export function foldersDownTo(path: string): string[] {
  const parts = posix.normalize(path).split('/').slice(0, -1)
  if (isAbsolute(path) || parts.includes('..')) return ['']
  return ['', ...parts.map((_, depth) => parts.slice(0, depth + 1).join('/'))]
}

/** Empty if there is no such file. One that cannot be read is added to `skipped`, since the review depends on it. */
async function readMarkdown(root: string, path: string, skipped: Skipped[]): Promise<string> {
  const target = await realpath(join(root, path)).catch(() => null)
  if (!target || !(await stat(target)).isFile()) return ''
  // Rule files are often links to one shared file.
  if (!/\.md$/i.test(target) || !(await pathInside(root, relative(await realpath(root), target)))) {
    skipped.push({ path, reason: 'a link that does not lead to Markdown in the project', unread: false })
    return ''
  }
  try {
    return toLf((await readTextFile(target)).text)
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error
    skipped.push({ path, reason: `it tells reviewers what to look for, and ${error.problem}`, unread: true })
    return ''
  }
}

async function readRules(
  root: string,
  folders: readonly string[],
  skipped: Skipped[],
): Promise<ProjectContext['rules']> {
  const rules: ProjectContext['rules'] = []
  for (const folder of folders) {
    for (const name of RULE_FILES) {
      const source = posix.join(folder, name)
      // A line such as `@AGENTS.md` imports a file that is read anyway.
      const text = (await readMarkdown(root, source, skipped))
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

async function readReviewers(root: string, folder: string, skipped: Skipped[]): Promise<ProjectContext['reviewers']> {
  const place = await pathInside(root, folder)
  const reviewers: ProjectContext['reviewers'] = []
  for (const name of place ? (await readdir(place).catch(() => [])).sort() : []) {
    if (!/^[^.].*\.md$/.test(name) || /^readme\.md$/i.test(name)) continue
    const text = await readMarkdown(root, posix.join(folder, name), skipped)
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
): Promise<ProjectContext & { skipped: Skipped[] }> {
  const skipped: Skipped[] = []
  const text = request.rules?.trim()
  const given = text === undefined ? teamRules : text ? [{ source: 'the request', folder: '', text }] : []
  const personal = await readReviewers(join(dataFolder(), 'reviewers'), '', skipped)
  if (root === null) return { root, rules: [...(given ?? [])], facts: [], reviewers: personal, skipped }
  const top = topOf(root, prefix)
  const chains = uniqBy([...paths], posix.dirname).map((path) => foldersDownTo(prefix + path))
  const rules = given ?? (await readRules(top, uniq(['', ...chains.flat()]).sort(), skipped))
  const added = []
  for (const folder of uniq([prefix, ''])) added.push(...(await readReviewers(top, folder + REVIEWERS_FOLDER, skipped)))
  return {
    root: resolve(root),
    rules: rules.map((rule) => ({ ...rule, folder: rule.folder.slice(prefix.length) })),
    facts: await readFacts(top, chains.length > 0 ? chains : [['']]),
    // The user's own come first, so that someone else's repository cannot replace them.
    reviewers: uniqBy([...personal, ...added], ({ name }) => name),
    skipped,
  }
}

export const topOf = (root: string, prefix: string): string => resolve(root, prefix.replace(/[^/]+/g, '..'))

/** The files, with their deployment targets on those in Swift. */
export function withTargets(root: string | null, files: readonly SourceFile[], prefix = ''): Promise<SourceFile[]> {
  const targetsOf = root === null ? null : targetsReader(topOf(root, prefix))
  return Promise.all(
    files.map(async (file) => {
      const targets =
        file.language === 'swift' && (await targetsOf?.(foldersDownTo(prefix + (file.realPath ?? file.path))))
      return targets ? { ...file, targets } : file
    }),
  )
}
