import { isEqual } from 'es-toolkit'
import type { Report } from '../../shared/finding'
import { squashed } from '../../shared/lines'
import type { CodeFate } from '../../shared/recall'
import type { LineRange, SourceFile } from '../../shared/source'
import { Spots } from './spot'

type Version = Pick<SourceFile, 'text' | 'change'>

/** What has become of the code at a finding between two versions of its file, and where it stands if it is still there. */
export function followCode(
  { lines, quote, removed }: Pick<Report, 'lines' | 'quote' | 'removed'>,
  was: Version,
  now: Version,
): { code: Exclude<CodeFate, 'absent'>; lines: LineRange | null } {
  if (was.text === now.text) return { code: 'untouched', lines }
  if (removed) {
    const run = now.change?.removed.find(({ text }) => squashed(text).includes(squashed(quote)))
    if (!run) return { code: 'changed', lines: null }
    return { code: 'nearby', lines: lines && { line: run.before, endLine: run.before } }
  }
  // Something that was missing may have been added anywhere.
  const spot = lines && new Spots(was.text).at(lines)
  if (!spot) return { code: 'nearby', lines: null }
  const spots = new Spots(now.text)
  const found = spots.find(spot)
  if (typeof found === 'string') return { code: 'changed', lines: null }
  const around = spots.at(found)?.setting
  const isAsItWas = isEqual([around?.above, around?.below], [spot.setting.above, spot.setting.below])
  return { code: isAsItWas ? 'untouched' : 'nearby', lines: found }
}
