import { once } from 'node:events'
import { resolve } from 'node:path'
import { ReviewService } from '../engine/service/service'
import { Watcher } from '../engine/service/watching/watcher'
import type { WatchedRepository } from '../shared/api/watching'
import { messageOf } from '../shared/errors'
import { count } from '../shared/words'
import { modelCommand } from './model-options'
import { remark, say } from './say'
import { withLibrary } from './session'
import { isOnBattery } from './watch-power'
import { describeCommit } from './watch-report'

function tellChanges(before: WatchedRepository | undefined, now: WatchedRepository): void {
  if (now.obstacle && now.obstacle !== before?.obstacle) remark(now.obstacle)
  for (const { id, mended, open } of now.commits) {
    const more = mended - (before?.commits.find((one) => one.id === id)?.mended ?? mended)
    if (more > 0) say(`${id.slice(0, 7)}: ${count(more, 'finding')} mended, ${open.length} still open`)
  }
}

export const watchCommand = modelCommand('watch')
  .description('review each commit that you make, in the background, until Ctrl-C')
  .argument('[repo]', 'any folder of the repository', '.')
  .action((path, flags) =>
    withLibrary(flags, async (library, { signal }) => {
      const service = new ReviewService(library)
      let shown: WatchedRepository | undefined
      const watcher = new Watcher(service, library, {
        model: flags.model,
        isOnBattery,
        onReviewed: (commit) => describeCommit(commit).forEach(say),
        onChange([repository]) {
          if (repository) tellChanges(shown, repository)
          shown = repository
        },
      })
      try {
        const { server } = watcher
        remark(`Watching ${await watcher.watchOnly(resolve(path), server)}. Ctrl-C stops.`)
        if (server) remark(`Each commit, and the code around it, is sent to ${server}.`)
        watcher.start((error) => remark(messageOf(error)))
        if (!signal.aborted) await once(signal, 'abort')
      } finally {
        await watcher.dispose()
        await service.dispose()
      }
    }),
  )
