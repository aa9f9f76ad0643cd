import { text } from 'node:stream/consumers'
import { z } from 'zod'
import { CrosscheckError, describeIssues, messageOf } from '../../shared/errors'
import { chooseShards, type HubReference, isPlainPath } from './hub-reference'
import { hubEndpoint, hubRequest } from './hub-request'
import { PATIENCE, Retries } from './retry'

const Commit = z.string().regex(/^[0-9a-f]{40}$/)
const Sha256 = z.string().regex(/^[0-9a-f]{64}$/)
const Shard = z.object({ path: z.string().refine(isPlainPath), bytes: z.int().nonnegative(), sha256: Sha256 })

/** A model's files at one commit. */
export const PinnedModel = z.object({ repository: z.string(), commit: Commit, shards: z.tuple([Shard], Shard) })
export type PinnedModel = z.infer<typeof PinnedModel>

const Revision = z.object({ sha: Commit })
const TreePage = z.array(
  z.object({ path: z.string(), lfs: z.object({ oid: z.string(), size: z.int().nonnegative() }).nullish() }),
)

export async function pinModel(
  reference: HubReference,
  signal: AbortSignal,
  onRetry: () => void,
): Promise<PinnedModel> {
  const { repository, revision } = reference
  const retries = new Retries(signal, onRetry)
  const get = <T>(url: string, schema: z.ZodType<T>) =>
    retries.run(url, () =>
      hubRequest(url, { signal, stallMs: PATIENCE.stallMs }, async ({ headers }, body) => {
        const next = headers.get('link')?.match(/<([^>]+)>;\s*rel="next"/)?.[1]
        return { value: parseAnswer(url, await text(body), schema), next: next && new URL(next, url).href }
      }),
    )

  const api = `${hubEndpoint()}/api/models/${repository}`
  const { sha: commit } = (await get(`${api}/revision/${encodeURIComponent(revision)}`, Revision)).value
  const files: z.infer<typeof TreePage> = []
  // Iterating a set takes in what is added meanwhile, and no page twice.
  const pages = new Set([`${api}/tree/${commit}?recursive=true`])
  for (const url of pages) {
    const { value, next } = await get(url, TreePage)
    files.push(...value)
    if (next) pages.add(next)
  }

  const shards = chooseShards(reference, files).map(({ path, lfs }) => {
    if (lfs && Sha256.safeParse(lfs.oid).success) return { path, bytes: lfs.size, sha256: lfs.oid }
    throw new CrosscheckError(
      'download',
      `The hub gives no SHA-256 for ${path}, so it cannot be verified. If ${repository} is gated, accept its licence ` +
        'on its Hugging Face page and set HF_TOKEN; otherwise download the file yourself and open it.',
    )
  })
  return PinnedModel.parse({ repository, commit, shards })
}

function parseAnswer<T>(url: string, answer: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(answer))
  } catch (error) {
    const reason = error instanceof z.ZodError ? describeIssues(error) : messageOf(error)
    const message = `${url} did not answer as a Hugging Face hub does (${reason}). Check HF_ENDPOINT and any proxy.`
    throw new CrosscheckError('download', message, { cause: error })
  }
}
