import { EyeOff } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { WatchedCommit, WatchedRepository } from '../../shared/api/watching'
import { ask, show } from '../app/actions'
import { host } from '../app/host'
import { useApp } from '../app/store'
import { IconButton } from '../ui/Button'
import { markOf, useWatched } from './watching'

/** Older commits are shown unasked only while something of theirs is open. */
const RECENT = 3

function Commit({ commit }: { commit: WatchedCommit }) {
  const { id, subject, review, open } = commit
  const isShown = useApp(({ panel, shown }) => !panel && shown === review?.id)
  const { word, tone } = markOf(commit)
  return (
    <button
      type="button"
      className="sidebar-item"
      aria-current={isShown}
      disabled={!review}
      title={[subject, ...open.map(({ place, title }) => `${place} ${title}`)].join('\n')}
      onClick={() => review && show(review.id)}
    >
      <span className="row">
        <span className="grow truncate">{subject}</span>
        <span className="label">{id.slice(0, 7)}</span>
      </span>
      <span className="row small muted">
        <span className="dot" data-tone={tone} />
        <span className="truncate">{word}</span>
      </span>
    </button>
  )
}

function Repository({ root, name, obstacle, commits }: WatchedRepository) {
  const [showsAll, setShowsAll] = useState(false)
  const notable = commits.filter(({ open }, index) => index < RECENT || open.length > 0)
  return (
    <section aria-label={`Commits of ${name}`}>
      <div className="row watched-heading">
        <h2 className="label grow truncate" title={root}>
          Watching {name}
        </h2>
        <IconButton
          icon={EyeOff}
          label={`Stop watching ${name}`}
          onClick={() => ask(host.unwatchRepository({ root }))}
        />
      </div>
      <p className="small muted" role="status">
        {obstacle ?? (commits.length === 0 && 'Your next commit will be reviewed.')}
      </p>
      {(showsAll ? commits : notable).map((commit) => (
        <Commit key={commit.id} commit={commit} />
      ))}
      {notable.length < commits.length && (
        <button type="button" className="sidebar-item small muted" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer commits' : 'Show older commits'}
        </button>
      )}
    </section>
  )
}

export function WatchedList() {
  const { repositories } = useWatched()
  useEffect(() => {
    const take = (repositories?: readonly WatchedRepository[]) => repositories && useWatched.setState({ repositories })
    void ask(host.watched()).then(take)
    return host.on('watched', take)
  }, [])
  if (repositories.length === 0) return null
  return (
    <div className="sidebar-watched">
      {repositories.map((repository) => (
        <Repository key={repository.root} {...repository} />
      ))}
    </div>
  )
}
