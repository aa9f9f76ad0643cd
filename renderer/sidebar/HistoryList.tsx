import { ChevronRight, Eye } from 'lucide-react'
import { count } from '../../shared/words'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { useApp } from '../app/store'
import { IconButton } from '../ui/Button'
import { StatusIcon } from '../ui/StatusIcon'
import { setFolded, showOlder } from './actions'
import { type Group, groupsOf } from './groups'
import { ReviewRow } from './ReviewRow'
import { useHistory } from './store'
import { useWatched } from './watching'

function Heading({ group: { key, name, isPastes, isFolded, watched, open, entries } }: { group: Group }) {
  return (
    <div className="row group-heading">
      <h2 className="grow">
        <button
          type="button"
          className="row"
          aria-expanded={!isFolded}
          title={isPastes ? undefined : key}
          onClick={() => setFolded(key, !isFolded)}
        >
          <ChevronRight size={12} />
          <span className="truncate">{name}</span>
          {isFolded && entries.some(({ ending }) => !ending) && <StatusIcon status="running" />}
        </button>
      </h2>
      {open > 0 && (
        <span className="open-count" title={`${count(open, 'finding')} still open in its commits`}>
          {open} open
        </span>
      )}
      {watched && (
        <IconButton
          icon={Eye}
          label={`Stop watching ${name}`}
          onClick={() => ask(host.unwatchRepository({ root: key }))}
        />
      )}
    </div>
  )
}

function Reviews({ group, shown }: { group: Group; shown: string | null }) {
  const { name, watched, waiting, entries, hasOlder } = group
  const tabStop = entries.find(({ id }) => id === shown) ?? entries[0]
  return (
    <>
      {watched && (
        <p className="group-note small muted" role="status">
          {watched.obstacle ?? (watched.commits.length === 0 && 'Your next commit will be reviewed.')}
        </p>
      )}
      <ul>
        {waiting.map(({ id, subject }) => (
          <li key={id} className="review-row">
            <div className="sidebar-item">
              <span className="review-title truncate" title={subject}>
                {id.slice(0, 7)} {subject}
              </span>
              <span className="row small muted">
                <StatusIcon status="waiting" /> Waiting
              </span>
            </div>
          </li>
        ))}
        {entries.map((entry) => (
          <ReviewRow key={entry.id} entry={entry} isShown={entry.id === shown} isTabStop={entry === tabStop} />
        ))}
      </ul>
      {hasOlder && (
        <button
          type="button"
          className="sidebar-item show-older small muted"
          aria-label={`Show older reviews of ${name}`}
          onClick={() => showOlder(group)}
        >
          Show older
        </button>
      )}
    </>
  )
}

export function HistoryList() {
  const view = useHistory()
  const reviews = useApp((state) => state.reviews)
  const shown = useApp((state) => (state.panel ? null : state.shown))
  const groups = groupsOf(view, { reviews, shown }, useWatched().repositories)
  const { listing } = view
  return (
    <div className="sidebar-list" aria-busy={!listing}>
      {listing?.notice && (
        <p className="small prose toned" data-tone="warning" role="status">
          {listing.notice}
        </p>
      )}
      {groups.map((group) => (
        <section key={group.key} aria-label={group.isPastes ? group.name : `Reviews of ${group.name}`}>
          <Heading group={group} />
          {!group.isFolded && <Reviews group={group} shown={shown} />}
        </section>
      ))}
      {listing && groups.length === 0 && (
        <p className="small muted" role="status">
          {listing.search.trim() ? 'No review has those words.' : 'Your reviews will be kept here.'}
        </p>
      )}
    </div>
  )
}
