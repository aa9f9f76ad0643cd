import { access } from 'node:fs/promises'
import { join } from 'node:path'
import { difference } from 'es-toolkit'
import { z } from 'zod'
import { dataFolder } from '../../../platform/data-folder'
import { StoredJson } from '../../../platform/stored-json'
import type { Handlers } from '../../../shared/api'
import { type Draft, DraftFields, type DraftToKeep } from '../../../shared/api/drafts'
import type { Inputs } from './inputs'

const VERSION = 1

/** Grants end with the process, so the host keeps what they stood for. The page never supplies a path. */
const StoredDraft = DraftFields.extend({ paths: z.array(z.string()), project: z.string().nullable() })
type StoredDraft = z.infer<typeof StoredDraft>
const Stored = z.object({ drafts: z.array(StoredDraft).default([]) })

const file = () => new StoredJson(join(dataFolder(), 'drafts.json'), VERSION, Stored)

async function missingAmong(paths: readonly string[]): Promise<string[]> {
  const ifMissing = (path: string) =>
    access(path).then(
      () => [],
      () => [path],
    )
  return (await Promise.all(paths.map(ifMissing))).flat()
}

export function draftHandlers(inputs: Inputs) {
  const toStored = ({ selection, project, ...fields }: DraftToKeep): StoredDraft => ({
    ...fields,
    // A chosen file is read again, as it is by then.
    text: selection ? '' : fields.text,
    paths: selection ? inputs.pathsOf(selection.grant) : [],
    project: project && inputs.folderOf(project.grant),
  })

  async function toDraft({ paths, project, ...fields }: StoredDraft, missing: string[]): Promise<Draft> {
    const root = project && !missing.includes(project) ? project : null
    const granted = await inputs.grantAgain(difference(paths, missing), root)
    const shown = granted.selection?.file
    return {
      ...fields,
      ...granted,
      ...(paths.length > 0 && { text: shown?.text ?? '', name: shown?.name ?? null }),
      target: granted.selection?.repository ? fields.target : null,
      usesProject: fields.usesProject && root !== null,
    }
  }

  return {
    keepDrafts: (drafts) => file().update(() => ({ drafts: drafts.map(toStored) })),
    async keptDrafts() {
      const { drafts } = file().read()
      const missing = await missingAmong(drafts.flatMap(({ paths, project }) => [...paths, project ?? []].flat()))
      return { drafts: await Promise.all(drafts.map((draft) => toDraft(draft, missing))), missing }
    },
  } satisfies Partial<Handlers>
}
