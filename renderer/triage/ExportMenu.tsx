import { Copy, Share } from 'lucide-react'
import { useId } from 'react'
import type { ReviewState } from '../../shared/state'
import { useCommand } from '../app/commands'
import { Button } from '../ui/Button'
import { copyExport, type Format, obstacleToExport, saveExport } from './exports'
import './triage.css'

const FORMATS: readonly { format: Format; word: string }[] = [
  { format: 'markdown', word: 'Markdown' },
  { format: 'json', word: 'JSON' },
  { format: 'sarif', word: 'SARIF' },
  { format: 'patch', word: 'Patch' },
  { format: 'handoff', word: 'Hand-off' },
]

export function ExportMenu({ review }: { review: ReviewState }) {
  const id = useId()
  const can = (format: Format) => obstacleToExport(review, format) === null
  useCommand('export-markdown', () => saveExport(review, 'markdown'), can('markdown'))
  useCommand('export-json', () => saveExport(review, 'json'), can('json'))
  useCommand('export-sarif', () => saveExport(review, 'sarif'), can('sarif'))
  useCommand('export-patch', () => saveExport(review, 'patch'), can('patch'))
  useCommand('copy-handoff', () => copyExport(review, 'handoff', 'the hand-off'), can('handoff'))

  return (
    <>
      <Button icon={Share} popoverTarget={id} disabled={!review.ending}>
        Export
      </Button>
      <div id={id} popover="auto" className="title-popover">
        {FORMATS.map(({ format, word }) => {
          const item = { popoverTarget: id, disabled: !can(format) }
          return (
            <div key={format} className="row export">
              <Button variant="quiet" {...item} onClick={() => saveExport(review, format)}>
                Save as {word}…
              </Button>
              <Button
                variant="quiet"
                icon={Copy}
                aria-label={`Copy as ${word}`}
                title={`Copy as ${word}`}
                {...item}
                onClick={() => copyExport(review, format, `as ${word}`)}
              />
            </div>
          )
        })}
      </div>
    </>
  )
}
