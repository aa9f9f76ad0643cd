import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import open from 'open'
import { serveCommands } from '../../engine/service/app-socket/server'
import { ReviewService } from '../../engine/service/service'
import { Watcher } from '../../engine/service/watching/watcher'
import { createHandlers } from '../../engine/service/window-api/handlers'
import { watchLibrary } from '../../engine/service/window-api/watch-library'
import { ModelLibrary } from '../../models/library/library'
import { batched } from '../../shared/batch'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { interruption } from '../interruption'
import { remark } from '../say'
import { isOnBattery } from '../watch-power'
import { describeCommit } from '../watch-report'
import { browserDesktop } from './desktop'
import { BrowserInputs, Exchange } from './exchange'
import { serveSite } from './server'
import { Tabs } from './tabs'
import { TerminalInput } from './terminal-input'

const EVENT_BATCH_MS = 100
/** From the built command. */
const PAGE = join(import.meta.dirname, '..', 'renderer')

/** Serves the window's page to a browser, until Ctrl-C. */
export async function hostInBrowser(paths: readonly string[], { opensTab }: { opensTab: boolean }): Promise<void> {
  if (!existsSync(join(PAGE, 'index.html'))) {
    throw new CrosscheckError('usage', 'The page has not been built. Run "npm run start:browser".')
  }
  const library = new ModelLibrary('Crosscheck in the browser')
  const service = new ReviewService(library)
  const tabs = new Tabs()
  const exchange = new Exchange()
  process.once('exit', () => exchange.remove())
  const inputs = new BrowserInputs(library, exchange)
  const show = async (paths: string[]) => tabs.present('opened', await inputs.open(paths))
  if (paths.length > 0) await show(paths.map((path) => resolve(path)))
  const terminal = new TerminalInput(tabs, (path) => void show([path]).catch((error) => remark(messageOf(error))))

  service.subscribe(batched(EVENT_BATCH_MS, (events) => tabs.send('events', events)))
  watchLibrary(library, (state) => tabs.send('library', state))
  const watcher = new Watcher(service, library, {
    isOnBattery,
    onChange: (repositories) => tabs.send('watched', repositories),
    onReviewed: (commit) => remark(describeCommit(commit).join('\n')),
  })
  const commands = await serveCommands(service, library, { onReview: (id) => tabs.send('reveal', id) })
  const site = await serveSite({
    page: PAGE,
    tabs,
    handlers: createHandlers(service, library, browserDesktop(tabs, terminal, exchange), inputs, watcher),
    openUploads: (files) => inputs.openUploads(files),
    takeDownload: (name) => exchange.take(name),
  })
  const stopped = once(interruption(['SIGINT', 'SIGTERM', 'SIGHUP']), 'abort')
  remark('Crosscheck is at this address, which is its password too:')
  process.stdout.write(`${site.url}\n`)
  remark('Type a path here to open a folder, a repository or a model. Ctrl-C stops.')
  if (opensTab)
    openTab(site.url, exchange).catch(() => remark('No browser could be opened. Open the address yourself.'))

  watcher.start((error) => remark(messageOf(error)))
  await stopped
  terminal.close()
  await Promise.all([site.close(), commands.close(), watcher.dispose()])
  await service.dispose()
}

/** Through a private file, since any user can read a program's arguments. */
async function openTab(url: string, { folder }: Exchange): Promise<void> {
  const path = join(folder, 'crosscheck.html')
  await writeFile(path, `<!doctype html><title>Crosscheck</title><meta http-equiv="refresh" content="0;url=${url}">`)
  await open(path)
}
