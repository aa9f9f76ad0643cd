import type { ResultFinding, ReviewResult } from '../../shared/result'

const VERIFICATIONS: Partial<Record<ResultFinding['verification'], string>> = {
  none: '',
  rule: 'certain',
  restored: 'restored by the user',
}

/** Empty for a nit, which faces no skeptic. */
export const describeVerification = (verification: ResultFinding['verification']): string =>
  VERIFICATIONS[verification] ?? verification

/** "Confidence: high, once the fix is applied". */
export const confidenceHeading = ({ confidence, confidence_condition }: ReviewResult): string =>
  `Confidence: ${[confidence, confidence_condition].filter(Boolean).join(', ')}`
