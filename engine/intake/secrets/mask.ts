import { uniqBy } from 'es-toolkit'
import { lineOffsets, linesAt } from '../../../shared/lines'
import type { Secret } from '../../../shared/source'
import { isOnAddedLine } from '../../workspace/changed-lines'
import { findSecrets, masked } from '../../workspace/secrets'
import type { RawFile } from '../intake'
import { isForSecrets, isKeyStore, isLoginList, mayHoldSecrets } from './names'
import { loginsIn, valuesIn } from './values'

async function maskFile(file: RawFile): Promise<RawFile | null> {
  const { text, change, path, realPath = path } = file
  const isMeantForThem = mayHoldSecrets(realPath)
  const partsIn = isLoginList(realPath) ? loginsIn : valuesIn
  const spansIn = async (text: string) => [...(await findSecrets(text)), ...(isMeantForThem ? partsIn(text) : [])]
  const spans = await spansIn(text)
  if (spans.length === 0 && !change?.removed.length) return null

  const offsets = lineOffsets(text)
  const all = spans.map((span): Secret => ({ ...linesAt(offsets, span), kind: span.kind ?? null }))
  const removed = []
  for (const run of change?.removed ?? []) {
    // The old lines of a key that is replaced have nothing around them to be known by.
    const isInKey = all.some(({ line, endLine }) => line < run.before && run.before <= endLine)
    removed.push({
      ...run,
      text: masked(run.text, isInKey ? [{ from: 0, to: run.text.length }] : await spansIn(run.text)),
    })
  }
  if (spans.length === 0 && removed.every((run, index) => run.text === change?.removed[index]?.text)) return null

  const placed = all.filter((secret) => isOnAddedLine(file, secret))
  const recognised = placed.filter(({ kind }) => kind)
  const unknown = isForSecrets(realPath) && file.status !== 'modified' ? placed.slice(0, 1) : []
  const secrets = isKeyStore(realPath)
    ? placed.slice(0, 1).map((secret) => ({ ...secret, kind: 'key store' }))
    : recognised
  return {
    ...file,
    change: change && { ...change, removed },
    secrets: uniqBy(secrets.length > 0 ? secrets : unknown, ({ line }) => line),
    // An edit to the masked text would not apply to the file, or would write the mask into it.
    ...(spans.length > 0 && { text: masked(text, spans), adviceOnly: true, disk: undefined }),
    ...(isMeantForThem && { whole: false }),
  }
}

/** For each file that holds a secret, the file as models, reports and history may see it. Null for the others. */
export async function maskSecrets(files: readonly RawFile[]): Promise<(RawFile | null)[]> {
  const results = []
  for (const file of files) results.push(await maskFile(file))
  return results
}
