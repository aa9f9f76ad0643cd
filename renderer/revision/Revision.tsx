import { FileDiff } from 'lucide-react'
import { useState } from 'react'
import { revisedText } from '../../shared/edit'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { exportReview } from '../app/actions'
import { type DiffLayout, DiffView } from '../code/DiffView'
import { CopyButton } from '../ui/Button'
import { Empty } from '../ui/layout'
import { Segmented } from '../ui/Segmented'
import './revision.css'

const LAYOUTS = [
  { value: 'split', word: 'Side by side' },
  { value: 'inline', word: 'Inline' },
] as const

export function Revision({ review }: { review: ReviewState }) {
  const [layout, setLayout] = useState<DiffLayout>('split')
  const { edits, plan, ending } = review
  if (!plan || !edits.length) {
    return (
      <Empty icon={FileDiff} title={ending ? 'No edits' : 'No edits yet'}>
        {ending
          ? 'The code is as you submitted it.'
          : 'Findings that the skeptics uphold get a small edit, shown here once it passes its checks.'}
      </Empty>
    )
  }
  return (
    <div className="revision">
      {plan.files.map((file) => {
        const own = edits.filter((edit) => edit.file === file.path)
        if (!own.length) return null
        const revised = revisedText(file, own)
        return (
          <section key={file.path} aria-label={`Revision of ${file.path}`}>
            <header className="row">
              <span className="grow truncate muted">
                {count(own.length, 'edit')} to {file.path}
              </span>
              <Segmented label="Layout" options={LAYOUTS} value={layout} onChange={setLayout} />
              <CopyButton label="Copy patch" text={() => exportReview(review.id, 'patch')} />
              <CopyButton label="Copy code" text={() => revised} />
            </header>
            <DiffView file={file} revised={revised} layout={layout} />
          </section>
        )
      })}
    </div>
  )
}
