import { realpath } from 'node:fs/promises'
import type { Handlers } from '../../../shared/api'
import { PageRequest } from '../../../shared/api/inputs'
import { CrosscheckError } from '../../../shared/errors'
import type { Watcher } from '../watching/watcher'
import type { Desktop } from './desktop'
import type { Inputs } from './inputs'

export function watchingHandlers(watcher: Watcher, desktop: Desktop, inputs: Inputs) {
  async function rootOf(grant: string): Promise<string> {
    const { input } = inputs.requestOf(
      PageRequest.parse({ input: { kind: 'changes', grant, target: { kind: 'local' } } }),
    )
    if (input.kind !== 'git') throw new CrosscheckError('usage', 'Only a repository can be watched. Open one.')
    return realpath(input.cwd)
  }

  return {
    watched: () => watcher.look(),
    rootOfRepository: ({ grant }) => rootOf(grant),
    async watchRepository({ grant }) {
      const [root, { server }] = [await rootOf(grant), watcher]
      const detail = `The model in use is at ${server}. Each commit that you make in ${root}, and the code around it, is sent there without asking again.`
      if (!server || (await desktop.confirm('Send your commits to this server?', detail)))
        await watcher.watch(root, server)
    },
    unwatchRepository: ({ root }) => watcher.unwatch(root),
  } satisfies Partial<Handlers>
}
