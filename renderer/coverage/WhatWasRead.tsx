import { coverageOf, describeReading, linesThatAre } from '../../shared/coverage'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { Badge } from '../ui/Badge'
import { Fold, Section } from '../ui/layout'
import type { Mark } from '../ui/tone'
import { usePage } from '../ui/use-page'
import { describeFile, hasUnread, readingOf } from './reading'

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

export function WhatWasRead({ review }: { review: ReviewState }) {
  const { plan, ending } = review
  const coverage = coverageOf(review).sort((a, b) => Number(hasUnread(b)) - Number(hasUnread(a)))
  const skipped = plan?.skipped.toSorted((a, b) => Number(b.unread) - Number(a.unread)) ?? []
  const [files, filePager] = usePage(coverage, 'files')
  const [skippedFiles, skippedPager] = usePage(skipped, 'skipped files')
  if (!plan) return null
  const isDivided = coverage.some((file) => linesThatAre('read', file) || hasUnread(file))
  const summary = isDivided
    ? describeReading(coverage)
    : `No reviewer has read ${coverage.length === 1 ? 'this file' : 'these files'}${ending ? '' : ' yet'}`
  const isLacking = ending !== null && (coverage.some(hasUnread) || skipped.some(({ unread }) => unread))

  return (
    <section className="section" aria-label="Coverage">
      <h2 className="label">Coverage</h2>
      <Fold
        summary={skipped.length ? `${summary}; ${count(skipped.length, 'file')} skipped` : summary}
        openByDefault={isLacking}
      >
        <div className="section coverage">
          <ul className="group">
            {files.map((file) => (
              <FileRow
                key={file.path}
                path={file.path}
                detail={describeFile(file)}
                mark={readingOf(file, ending !== null)}
              />
            ))}
          </ul>
          {filePager}
          {skipped.length > 0 && (
            <Section title={`Skipped, ${count(skipped.length, 'file')}`}>
              <ul className="group">
                {skippedFiles.map(({ path, reason, unread }) => (
                  <FileRow
                    key={`${path} ${reason}`}
                    path={path}
                    detail={reason}
                    mark={
                      unread ? { word: 'Could not be read', tone: 'warning' } : { word: 'Skipped', tone: 'neutral' }
                    }
                  />
                ))}
              </ul>
              {skippedPager}
            </Section>
          )}
        </div>
      </Fold>
    </section>
  )
}
