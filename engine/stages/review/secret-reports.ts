import { lineOffsets } from '../../../shared/lines'
import type { Secret, SourceFile } from '../../../shared/source'
import { quoteAt } from '../../workspace/locate'
import { isIncidental } from '../../workspace/paths'
import type { Run } from '../run'
import { ruleReport } from './rule-reports'

const WHY = 'Whoever can read the repository, or any copy of its history, can use what is committed here.'

function adviceOn(file: SourceFile, { kind }: Secret) {
  if (!kind) {
    return {
      rule: 'secrets/file',
      tier: 'SUGGESTION',
      title: 'A file that is meant for secrets',
      why: `None of its values is known to be a secret, but the next one may be. ${WHY}`,
      how: 'Keep the file out of git with .gitignore, and commit an example with no real values.',
    } as const
  }
  return {
    rule: 'secrets/value',
    // The keys that tests and examples hold are usually made up.
    tier: isIncidental(file) ? 'SUGGESTION' : 'BLOCKER',
    title: `Exposed secret: ${kind}`,
    why: `${WHY} The value is masked in this review.`,
    how: 'Read it from the environment or a file that git ignores. If it was ever pushed or shared, revoke it.',
  } as const
}

/** Reports the secrets that were masked when the input was read. */
export function reportSecrets({ plan, journal }: Run): void {
  const masked = plan.files.filter(({ secrets }) => secrets)
  if (masked.length > 0) {
    const names = masked.map(({ path }) => path).join(', ')
    journal.emit({
      type: 'caveat',
      note: `What may be secret was masked before any model saw it, and such text gets no edits: ${names}.`,
    })
  }
  let reported = 0
  for (const file of masked) {
    const offsets = lineOffsets(file.text)
    for (const secret of file.secrets ?? []) {
      const { line, endLine } = secret
      const from = offsets[line - 1] ?? 0
      const place = {
        file: file.path,
        lines: { line, endLine },
        quote: quoteAt(file.text, { from, to: from + 1 }, offsets),
      }
      reported += 1
      const advice = { ...adviceOn(file, secret), certain: true }
      journal.emit({ type: 'found', report: ruleReport(`1-secret-${reported}`, advice, place) })
    }
  }
}
