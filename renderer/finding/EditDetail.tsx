import { Check } from 'lucide-react'
import { useMemo } from 'react'
import { type Edit, revisedText } from '../../shared/edit'
import type { Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { DiffView } from '../code/DiffView'
import { CodeSpans } from '../ui/CodeSpans'
import { Section } from '../ui/layout'
import { fileOf } from './place'

export function EditDetail({ review, finding, edit }: { review: ReviewState; finding: Finding; edit?: Edit }) {
  const file = fileOf(review, edit?.file)
  const revised = useMemo(() => (file && edit ? revisedText(file, [edit]) : ''), [file, edit])
  const rejections = new Set(finding.rejections.map(({ reason }) => reason))
  return (
    <>
      {edit && file && (
        <Section
          title={`${review.edits.includes(edit) ? 'Edit' : 'Edit that you rejected'}, made in pass ${edit.pass}`}
        >
          <div className="edit-diff">
            <DiffView file={file} revised={revised} layout="excerpt" />
          </div>
          <ul className="small muted">
            {edit.checks.map((check) => (
              <li key={check} className="row">
                <Check size={12} className="toned" data-tone="success" />
                {check}
              </li>
            ))}
          </ul>
        </Section>
      )}
      {rejections.size > 0 && (
        <Section title="Edits that failed their checks">
          <ul className="bullets prose muted">
            {[...rejections].map((reason) => (
              <li key={reason}>
                <CodeSpans text={reason} />
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  )
}
