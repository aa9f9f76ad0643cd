import { sumBy } from 'es-toolkit'
import type { Speed } from '../../shared/history'
import { splitLines } from '../../shared/lines'
import type { Piece, Plan } from '../../shared/source'
import { TYPICAL_MODEL } from './pieces'
import { lengthOf } from './scope'

/** If it finds as much as recent reviews did. The calls on a piece share their prompt, so the code is read once. */
export function estimateSeconds({ files, agents }: Plan, pieces: readonly Piece[], speed: Speed): number {
  const tokensPerLine = new Map(
    files.map(({ path, text }) => [path, TYPICAL_MODEL.countTokens(text) / (splitLines(text).length || 1)]),
  )
  const read = sumBy(pieces.flat(), ({ path, ranges }) => sumBy(ranges, lengthOf) * (tokensPerLine.get(path) ?? 0))
  const written = pieces.length * agents.length * speed.outputTokensPerReading
  return read / speed.promptTokensPerSecond + written / speed.outputTokensPerSecond
}
