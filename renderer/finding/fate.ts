import type { Finding } from '../../shared/finding'
import { verificationOf } from '../../shared/state'
import { count } from '../../shared/words'

/** "Upheld by 2 of 3 skeptics". Empty unless that is how they left it. */
export function describeVotes(finding: Finding): string {
  const { votes, restored } = finding
  const upheld = votes.filter(({ real }) => real).length
  if (!upheld || restored || verificationOf(finding) !== 'upheld') return ''
  return `Upheld by ${votes.length > 1 ? `${upheld} of ` : ''}${count(votes.length, 'skeptic')}`
}

/** Why a finding stands where it does, if its marks do not say. */
export function describeFate(finding: Finding): string | null {
  const { standing, reports, votes } = finding
  if (standing.kind === 'aside') return standing.aside.reason
  if (!('verification' in standing)) return null
  const { verification } = standing
  const against = `${votes.filter(({ real }) => !real).length} of ${count(votes.length, 'skeptic')}`
  if (standing.kind === 'dropped') return `Dropped: ${against} refuted it.`
  if (verification.kind === 'unverified') return verification.reason
  if (verification.kind === 'downgraded') {
    const why = votes.some(({ trivial }) => trivial) ? 'refuted it or found it trivial' : 'doubted it'
    return `Downgraded to a ${finding.tier.toLowerCase()}: ${against} ${why}.`
  }
  const rule = verification.kind === 'rule' && reports.find((report) => report.rule?.certain)?.rule
  return rule ? `Found by the rule ${rule.id}. Its harm is certain, so no skeptic was asked.` : null
}
