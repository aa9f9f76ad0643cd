import { useEffect, useMemo, useState } from 'react'
import type { Result } from '../../shared/api'
import type { Preview } from '../../shared/api/inputs'
import { host } from '../app/host'
import { useApp } from '../app/store'
import { BLANK_DRAFT, type Draft, hasInput, requestOf } from './draft'

const PAUSE_MS = 250

export interface PreviewState {
  /** The last one stays while the next is worked out, so that nothing flickers. */
  readonly preview: Preview | null
  readonly refusal: string | null
  readonly isReading: boolean
}

/** What the draft's review would do. Follows the draft, and the files when the user comes back from editing them. */
export function usePreview(draft: Draft, isShown: boolean): PreviewState {
  const { text, name, language, selection, target, project, usesProject, domain, effort, passes, agents, revise } =
    draft
  const { only, exclude } = draft
  const model = useApp(({ library }) => library?.inUse)
  const request = useMemo(() => {
    const input = { text, name, language, selection, target, only, exclude, project, usesProject }
    const relevant = { ...BLANK_DRAFT, ...input, domain, effort, passes, agents, revise }
    return hasInput(relevant) ? requestOf(relevant) : null
  }, [
    text,
    name,
    language,
    selection,
    target,
    only,
    exclude,
    project,
    usesProject,
    domain,
    effort,
    passes,
    agents,
    revise,
  ])
  const [answer, setAnswer] = useState<{ request: unknown; subject: unknown; result: Result<Preview | null> }>()
  const subject = selection ? `${selection.grant} ${JSON.stringify(target)}` : name

  // biome-ignore lint/correctness/useExhaustiveDependencies: the host's estimate depends on the model in use.
  useEffect(() => {
    if (!request) setAnswer(undefined)
    if (!request || !isShown) return undefined
    let isWanted = true
    const read = async () => {
      const result = await host.previewReview(request)
      if (isWanted && !(result.ok && result.value === null)) setAnswer({ request, subject, result })
    }
    const timer = setTimeout(read, PAUSE_MS)
    window.addEventListener('focus', read)
    return () => {
      isWanted = false
      clearTimeout(timer)
      window.removeEventListener('focus', read)
    }
  }, [request, subject, isShown, model])

  const result = request && answer?.subject === subject ? answer?.result : undefined
  const isReading = request !== null && answer?.request !== request
  return {
    preview: result?.ok ? result.value : null,
    refusal: result && !result.ok && !isReading ? result.failure.message : null,
    isReading,
  }
}
