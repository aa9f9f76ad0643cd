import { useMemo, useState } from 'react'
import { type Edit, splicesOf, withCompanions } from '../../shared/edit'
import type { Finding } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { CodeLine } from '../code/CodeLine'
import type { Diff } from '../code/diff-lines'
import { hunksOf } from '../code/edit-hunks'
import { useSyntax } from '../code/use-syntax'
import { allEdits, anyEditFor } from '../revision/edits'
import { Button } from '../ui/Button'
import { CodeSpans } from '../ui/CodeSpans'
import { fileOf } from './place'

const LINES_AT_A_TIME = 60
const PLACES_AT_A_TIME = 8

function Hunk({ file, hunk }: { file: SourceFile; hunk: Diff }) {
  const syntax = useSyntax(hunk, file)
  const [shown, setShown] = useState(LINES_AT_A_TIME)
  return (
    <div className="hunk">
      {hunk.lines.slice(0, shown).map((line) => (
        <CodeLine key={`${line.before} ${line.after}`} line={line} syntax={syntax} numbers="before" />
      ))}
      {hunk.lines.length > shown && (
        <Button variant="quiet" onClick={() => setShown(shown + LINES_AT_A_TIME)}>
          Show more ({count(hunk.lines.length - shown, 'line')} left)
        </Button>
      )}
    </div>
  )
}

function FileFix({ file, edit, isNamed }: { file: SourceFile; edit: Edit; isNamed: boolean }) {
  const hunks = useMemo(() => hunksOf(file.text, splicesOf([edit], file.path)), [file, edit])
  const [shown, setShown] = useState(PLACES_AT_A_TIME)
  return (
    <>
      {isNamed && <p className="fix-file label truncate">{file.path}</p>}
      {hunks.slice(0, shown).map((hunk, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a hunk has no identity but its place
        <Hunk key={index} file={file} hunk={hunk} />
      ))}
      {hunks.length > shown && (
        <Button variant="quiet" onClick={() => setShown(shown + PLACES_AT_A_TIME)}>
          Show more ({count(hunks.length - shown, 'place')} left)
        </Button>
      )}
    </>
  )
}

/** The advice, and under it the edit that carries it out, in every file that the edit touches. */
export function Fix({ review, finding }: { review: ReviewState; finding: Finding }) {
  const edit = anyEditFor(review, finding)
  const parts = edit ? withCompanions([edit], allEdits(review)) : []
  if (!edit && !finding.suggestion) return null
  const name = !edit ? 'Advice' : review.edits.includes(edit) ? 'Fix' : 'Rejected fix'
  return (
    <figure className="fix" aria-label={name}>
      <figcaption className="prose small">
        <strong>{name}</strong> <CodeSpans text={finding.suggestion} />
      </figcaption>
      {parts.map((part) => {
        const file = fileOf(review, part.file)
        const isNamed = parts.length > 1 || part.file !== finding.file
        return file && <FileFix key={part.id} file={file} edit={part} isNamed={isNamed} />
      })}
    </figure>
  )
}
