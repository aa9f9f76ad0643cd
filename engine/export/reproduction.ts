import { fenced, paragraphs } from '../../shared/markdown'
import { describeProof, type Proof } from '../../shared/proof'
import { printable } from './printable'

/** As Markdown. `words` makes a sentence safe there, since a model may have written a part of it. */
export function reproductionOf(
  proof: Proof | null | undefined,
  isFixed: boolean,
  words = (text: string) => text,
): string {
  if (!proof) return ''
  const { program, before, outcome } = proof
  const isEvidence = outcome !== 'not run'
  return paragraphs(
    words(describeProof(proof, isFixed)),
    isEvidence && program && `${words(program.path)}:\n\n${fenced(printable(program.text))}`,
    isEvidence && before?.output && `It printed:\n\n${fenced(printable(before.output))}`,
  )
}
