import type { MethodArgument } from '../../shared/api'
import type { Draft } from '../../shared/api/drafts'
import type { Opened } from '../../shared/api/inputs'
import { titleOfPaste } from '../../shared/paste-title'
import type { GitTarget, ReviewRequest } from '../../shared/request'

export type { Draft }

/** All that belongs to one input, and must not carry over to the next. */
export const NO_INPUT = {
  text: '',
  name: null,
  language: null,
  selection: null,
  target: null,
  only: '',
  exclude: '',
  project: null,
  usesProject: false,
  previous: null,
  agents: [],
  testCommand: '',
} satisfies Partial<Draft>

export const BLANK_DRAFT: Draft = {
  ...NO_INPUT,
  task: '',
  domain: 'auto',
  effort: null,
  passes: 2,
  revise: true,
  prove: false,
  trustModel: false,
  maxTime: null,
}

export function inputOf(opened: Exclude<Opened, { kind: 'model' }>): Partial<Draft> {
  const file = opened.kind === 'text' ? opened.file : opened.selection.file
  const chosen = opened.kind === 'chosen' && {
    selection: opened.selection,
    target: opened.target,
    usesProject: opened.usesProject ?? false,
  }
  return { ...NO_INPUT, ...chosen, text: file?.text ?? '', name: file?.name || null, project: opened.project ?? null }
}

function isFilledIn(target: GitTarget | null): boolean {
  if (target?.kind === 'pr') return target.number > 0
  if (target?.kind === 'range') return target.range !== ''
  return target?.kind !== 'commit' || target.rev !== ''
}

export const hasInput = ({ text, selection, target }: Draft): boolean => (selection ? isFilledIn(target) : text !== '')

export function nameOf({ selection, name, text, task }: Draft): string {
  const [first, second, ...rest] = selection?.names ?? []
  if (rest.length > 0) return `${first} and ${rest.length + 1} more`
  return second ? `${first}, ${second}` : (first ?? name ?? titleOfPaste(text, null, task))
}

const contentOf = ({ selection, text, task, only, exclude }: Draft) =>
  JSON.stringify([selection ? [selection.folder, selection.names, only, exclude] : text, task])

/** Whether to put `next` in its place would lose anything that the user typed or chose. */
export const wouldBeLost = (draft: Draft, next: Draft): boolean =>
  draft.selection || draft.text.trim() ? contentOf(draft) !== contentOf(next) : !next.task.includes(draft.task.trim())

type Request = MethodArgument<'startReview'>

/** A comma within braces belongs to a glob. */
function listIn(typed: string): string[] | undefined {
  const items = typed.split(/,(?![^{]*\})/).flatMap((item) => item.trim() || [])
  return items.length > 0 ? items : undefined
}

function subjectOf({ text, name, selection, target, only }: Draft): Request['input'] {
  if (!selection) return { kind: 'paste', text, name: name ?? undefined }
  return target
    ? { kind: 'changes', grant: selection.grant, target, paths: listIn(only) }
    : { kind: 'files', grant: selection.grant }
}

export const requestOf = (draft: Draft): Request => ({
  input: subjectOf(draft),
  project: draft.usesProject ? draft.project?.grant : undefined,
  exclude: listIn(draft.exclude),
  previous: draft.previous ?? undefined,
  task: draft.task.trim() || undefined,
  domain: draft.domain === 'auto' ? undefined : draft.domain,
  language: draft.language ?? undefined,
  effort: draft.effort ?? undefined,
  passes: draft.passes,
  agents: draft.agents.length ? [...draft.agents] : undefined,
  revise: draft.revise,
  prove: draft.prove || undefined,
  trustModel: draft.trustModel,
  maxTime: draft.maxTime ?? undefined,
  testCommand: (draft.selection && draft.testCommand.trim()) || undefined,
})

/** A request's settings, and its text if it is a paste. Files need a new grant from the host. */
export const draftOf = ({
  input,
  task,
  domain,
  language,
  effort,
  passes,
  agents,
  revise,
  prove,
  trustModel,
  maxTime,
  test,
  exclude,
}: ReviewRequest): Draft => ({
  ...NO_INPUT,
  text: input.kind === 'paste' ? input.text : '',
  name: (input.kind === 'paste' && input.name) || null,
  only: (input.kind === 'git' && input.paths?.join(', ')) || '',
  exclude: exclude?.join(', ') ?? '',
  language: language ?? null,
  task: task ?? '',
  domain: domain ?? 'auto',
  effort: effort ?? null,
  passes,
  agents: agents ?? [],
  revise,
  prove: prove ?? false,
  trustModel,
  maxTime: maxTime ?? null,
  testCommand: test?.command ?? '',
})
