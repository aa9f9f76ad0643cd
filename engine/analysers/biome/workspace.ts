import { type Configuration, main, type TextEdit, Workspace } from '@biomejs/wasm-nodejs'
import type { Splice } from '../../../shared/edit'
import type { Span } from '../../workspace/splices'
import { BIOME_RULES } from './rules'

export const UNDEFINED_NAME = 'noUndeclaredVariables'

/** Named in each call, since any `rules` in the configuration cost half a second of compiling at every start. */
const only = Object.entries({ ...BIOME_RULES, [UNDEFINED_NAME]: { group: 'correctness' } }).map(
  ([name, { group }]) => `${group}/${name}`,
)

const configuration: Configuration = {
  files: { maxSize: 2 ** 30 },
  javascript: { parser: { unsafeParameterDecoratorsEnabled: true } },
  css: { parser: { cssModules: true, tailwindDirectives: true } },
}

main()
const workspace = new Workspace()
const { projectKey } = workspace.openProject({ path: '', openUninitialized: true })
workspace.updateSettings({ projectKey, configuration, workspaceDirectory: './' })

/** One way to parse a text: under a file name, and with code around it that makes a fragment whole. */
export interface Reading {
  readonly path: string
  readonly before?: string
  readonly after?: string
}

/** Offsets count UTF-16 units in the text itself, without the code around it. */
export interface Hit {
  /** A rule's name, or `parse`. */
  readonly name: string
  readonly message: string
  readonly span: Span
  readonly fix: () => Splice[] | null
}

let opened: { readonly path: string; readonly content: string } | undefined

/** The last file stays open, or each of its fixes would parse it again. */
function withFile<T>(path: string, content: string, use: () => T): T {
  if (opened?.path !== path || opened.content !== content) {
    if (opened) workspace.closeFile({ projectKey, path: opened.path })
    workspace.openFile({ projectKey, path, content: { type: 'fromClient', content, version: 0 } })
    opened = { path, content }
  }
  return use()
}

export function lint(text: string, { path, before = '', after = '' }: Reading): Hit[] {
  const content = before + text + after
  const bytes = Buffer.from(content)
  const offset = (byte: number) => {
    const units = bytes.length === content.length ? byte : bytes.toString('utf8', 0, byte).length
    return Math.min(Math.max(0, units - before.length), text.length)
  }
  const { diagnostics } = withFile(path, content, () =>
    workspace.pullDiagnostics({ projectKey, path, categories: ['syntax', 'lint'], only, maxDiagnostics: 100_000 }),
  )
  return diagnostics.map(({ category = '', description, location }) => {
    const range = location.span ?? [0, 0]
    const name = category.split('/').at(-1) ?? ''
    const fix = () => {
      const { actions } = withFile(path, content, () =>
        workspace.pullActions({
          projectKey,
          path,
          range,
          categories: ['lint'],
          only: [category.replace(/^lint\//, '')],
        }),
      )
      const own = actions.filter(({ category, ruleName }) => 'quickFix' in category && ruleName?.[1] === name)
      const edit = own[0]?.suggestion?.suggestion
      return edit
        ? byteSplices(bytes, edit).map(({ from, to, insert }) => ({ from: offset(from), to: offset(to), insert }))
        : null
    }
    return { name, message: description, span: { from: offset(range[0]), to: offset(range[1]) }, fix }
  })
}

/** Biome gives an edit as steps over the old text, whose words are byte ranges in a dictionary. */
function byteSplices(source: Buffer, { dictionary, ops }: TextEdit): Splice[] {
  const words = Buffer.from(dictionary)
  const splices: Splice[] = []
  let at = 0
  const replace = (length: number, insert: string) => {
    const joined = splices.at(-1)?.to === at ? splices.pop() : undefined
    splices.push({ from: joined?.from ?? at, to: at + length, insert: (joined?.insert ?? '') + insert })
    at += length
  }
  for (const op of ops) {
    if ('equalLines' in op) {
      // The count leaves out the rest of the current line.
      for (let line = 0; line <= op.equalLines.line_count; line++) at = source.indexOf('\n', at) + 1 || source.length
    } else if ('equal' in op.diffOp) at += op.diffOp.equal.range[1] - op.diffOp.equal.range[0]
    else if ('delete' in op.diffOp) replace(op.diffOp.delete.range[1] - op.diffOp.delete.range[0], '')
    else replace(0, words.toString('utf8', ...op.diffOp.insert.range))
  }
  return splices
}
