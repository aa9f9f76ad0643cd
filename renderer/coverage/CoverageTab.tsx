import { sumBy } from 'es-toolkit'
import { ScanText } from 'lucide-react'
import { coverageOf } from '../../shared/coverage'
import type { LineRange } from '../../shared/source'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { Badge } from '../ui/Badge'
import { Empty, Section } from '../ui/layout'
import type { Mark } from '../ui/tone'
import { usePage } from '../ui/use-page'

const sizeOf = (ranges: readonly LineRange[]) => sumBy(ranges, ({ line, endLine }) => endLine - line + 1)
const listed = (ranges: readonly LineRange[]) =>
  ranges.map(({ line, endLine }) => (endLine > line ? `${line}–${endLine}` : line)).join(', ')

function FileRow({ path, detail, mark }: { path: string; detail: string; mark: Mark }) {
  return (
    <li>
      <div className="row">
        <p className="grow prose">
          {path} <span className="small muted">{detail}</span>
        </p>
        <Badge {...mark} />
      </div>
    </li>
  )
}

export function CoverageTab({ review }: { review: ReviewState }) {
  const { plan, ending } = review
  const coverage = coverageOf(review).sort((a, b) => Number(b.unread.length > 0) - Number(a.unread.length > 0))
  const skipped = plan?.skipped.toSorted((a, b) => Number(b.unread) - Number(a.unread)) ?? []
  const [files, filePager] = usePage(coverage, 'files')
  const [skippedFiles, skippedPager] = usePage(skipped, 'skipped files')
  if (!plan) {
    return (
      <Empty icon={ScanText} title="Nothing read">
        The files are listed here once the review starts.
      </Empty>
    )
  }
  const linesRead = sumBy(coverage, ({ read }) => sizeOf(read))
  const linesDue = linesRead + sumBy(coverage, ({ unread }) => sizeOf(unread))
  const missed = (word: string): Mark => (ending ? { word, tone: 'warning' } : { word: 'To read', tone: 'neutral' })

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus
    <div className="document" tabIndex={0}>
      <h2>
        {linesDue
          ? `Reviewers read ${linesRead.toLocaleString('en-US')} of ${count(linesDue, 'line')} in ${count(coverage.length, 'file')}`
          : `No reviewer has read ${coverage.length === 1 ? 'this file' : 'these files'}${ending ? '' : ' yet'}`}
      </h2>
      <Section title="Files">
        <ul className="group">
          {files.map(({ path, read, unread }) => (
            <FileRow
              key={path}
              path={path}
              detail={[read.length && `Read ${listed(read)}`, unread.length && `Not read ${listed(unread)}`]
                .filter(Boolean)
                .join(' · ')}
              mark={
                !read.length
                  ? missed('Not read')
                  : unread.length
                    ? missed('Read in part')
                    : { word: 'Read', tone: 'success' }
              }
            />
          ))}
        </ul>
        {filePager}
      </Section>
      {skipped.length > 0 && (
        <Section title={`Skipped, ${count(skipped.length, 'file')}`}>
          <ul className="group">
            {skippedFiles.map(({ path, reason, unread }) => (
              <FileRow
                key={`${path} ${reason}`}
                path={path}
                detail={reason}
                mark={unread ? { word: 'Could not be read', tone: 'warning' } : { word: 'Skipped', tone: 'neutral' }}
              />
            ))}
          </ul>
          {skippedPager}
        </Section>
      )}
    </div>
  )
}
