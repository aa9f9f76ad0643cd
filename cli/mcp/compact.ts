import { omitBy, pick } from 'es-toolkit'
import { isEmpty } from 'es-toolkit/compat'
import { describeProof } from '../../shared/proof'
import type { ResultFinding, ReviewResult } from '../../shared/result'

const MOST_FINDINGS = 30
const MOST_REASONS = 10
const LONGEST_PATCH = 20_000

const withoutBlanks = (fields: Record<string, unknown>) =>
  omitBy(fields, (value) => typeof value !== 'number' && value !== true && isEmpty(value))

const compactFinding = (finding: ResultFinding) =>
  withoutBlanks({
    ...pick(finding, ['id', 'tier', 'title', 'file', 'line', 'description', 'suggestion', 'verification', 'fixed']),
    also_at: finding.other_places.map(({ file, line }) => `${file}:${line ?? ''}`),
    reproduction: finding.reproduction && describeProof(finding.reproduction, finding.fixed),
  })

/** What an agent acts on. Its context is dear, and it has the code already. */
export function compact(id: string, result: ReviewResult) {
  const { verdict, findings, patch, incomplete, skipped } = result
  const isCut = findings.length > MOST_FINDINGS || patch.length > LONGEST_PATCH || incomplete.length > MOST_REASONS
  return {
    id,
    verdict,
    findings: findings.slice(0, MOST_FINDINGS).map(compactFinding),
    ...pick(result, ['confidence', 'confidence_reason']),
    ...withoutBlanks({
      incomplete: incomplete.slice(0, MOST_REASONS),
      patch: patch.length > LONGEST_PATCH ? '' : patch,
      comparison: result.comparison,
      skipped_files: skipped.length || null,
      note:
        isCut &&
        `This is cut short: there are ${findings.length} findings. get_result gives the rest, with detail "full" or "patch".`,
    }),
  }
}
