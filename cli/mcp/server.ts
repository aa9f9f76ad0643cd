import { realpath } from 'node:fs/promises'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js'
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js'
import { noop, omit } from 'es-toolkit'
import type { z } from 'zod'
import { patchOf } from '../../engine/export/patch'
import { finishedResult, resultOf } from '../../engine/export/result'
import manifest from '../../package.json' with { type: 'json' }
import { Asking } from '../../shared/api/triage'
import { CrosscheckError } from '../../shared/errors'
import { ReviewRequest, type ReviewRequestInput } from '../../shared/request'
import type { ReviewState } from '../../shared/state'
import type { Host } from '../host'
import { findingNamed, reviewNamed } from '../references'
import { compact } from './compact'
import { Jobs } from './jobs'
import { Roots } from './roots'
import { changeOf, INSTRUCTIONS, TOOLS } from './tools'

type Call = RequestHandlerExtra<ServerRequest, ServerNotification>
type Settings = z.infer<typeof TOOLS.review_text.inputSchema>

/** These come from whoever starts the server, and never from the agent. */
type Choices = Partial<Pick<ReviewRequest, 'model' | 'prove' | 'trustModel'>>

const reply = (value: object) => ({ content: [{ type: 'text' as const, text: JSON.stringify(value) }] })

function progressTo({ _meta, sendNotification }: Call): (message: string) => void {
  const progressToken = _meta?.progressToken
  let progress = 0
  if (progressToken === undefined) return noop
  return (message) =>
    void sendNotification({
      method: 'notifications/progress',
      params: { progressToken, progress: ++progress, message },
    }).catch(noop)
}

function outcomeOf(state: ReviewState, detail = 'compact'): object {
  const { id, ending, verdict } = state
  if (!ending) return { id, status: 'running', ...(verdict && { verdict }), next: 'Call get_result with this id.' }
  if (ending.kind === 'failed' && !resultOf(state))
    throw new CrosscheckError(ending.failure.code, ending.failure.message)
  const result = finishedResult(state)
  if (detail === 'patch') return { id, patch: result.patch }
  return detail === 'full' ? { id, ...omit(result, ['handoff', 'critique_history', 'code']) } : compact(id, result)
}

export async function serveAgent(host: Host, choices: Choices): Promise<{ close(): Promise<void> }> {
  const server = new McpServer({ name: 'crosscheck', version: manifest.version }, { instructions: INSTRUCTIONS })
  const jobs = new Jobs(host)
  const roots = () => Roots.of(server.server)
  const wait = (id: string, seconds: number, call: Call) =>
    jobs.wait(id, { seconds, signal: call.signal, onProgress: progressTo(call) })

  async function review(subject: ReviewRequestInput, settings: Omit<Settings, 'text'>, call: Call) {
    const { task, effort, passes, wait_seconds } = settings
    const request = ReviewRequest.parse({ ...subject, ...choices, task, effort, passes, isConfined: true })
    return reply(outcomeOf(await wait(await jobs.start(request, call.signal), wait_seconds, call)))
  }

  /** The history holds the code of other projects too. */
  async function allowed(name: string): Promise<string> {
    if (jobs.has(name)) return name
    const { id, plan } = await reviewNamed(host.service, name)
    const root = plan?.project.root && (await realpath(plan.project.root).catch(() => null))
    if (jobs.has(id) || (root && (await roots()).has(root))) return id
    throw new CrosscheckError('input', `Review ${name} is of code outside the folders that this server may read.`)
  }
  const findingOf = async (name: string, finding: string) => {
    const review = await allowed(name)
    return { review, finding: findingNamed(await host.service.open(review), finding).id }
  }

  server.registerTool('review_change', TOOLS.review_change, async (change, call) => {
    const { real } = await (await roots()).locate(change.folder)
    return review(changeOf(change, real), change, call)
  })
  server.registerTool('review_files', TOOLS.review_files, async ({ paths, exclude, ...settings }, call) => {
    const within = await roots()
    const places = await Promise.all(paths.map((path) => within.locate(path)))
    const root = places[0]?.root
    return review(
      { input: { kind: 'paths', paths: places.map(({ real }) => real), cwd: root }, root, exclude },
      settings,
      call,
    )
  })
  server.registerTool('review_text', TOOLS.review_text, ({ text, name, ...settings }, call) =>
    review({ input: { kind: 'paste', text, name } }, settings, call),
  )
  server.registerTool('get_result', TOOLS.get_result, async ({ id, detail, stop, wait_seconds }, call) => {
    const review = await allowed(id)
    if (stop) await jobs.stop(review)
    return reply(outcomeOf(await wait(review, wait_seconds, call), detail))
  })
  server.registerTool('ask', TOOLS.ask, async ({ id, finding, question }, call) => {
    const asking = Asking.parse({ ...(await findingOf(id, finding)), question, ...choices })
    progressTo(call)('Asking the model')
    const { answer, edit } = await host.ask(asking, call.signal)
    return reply({ answer, edit, patch: edit?.accepted ? patchOf(await host.service.open(asking.review)) : undefined })
  })
  server.registerTool('dismiss', TOOLS.dismiss, async ({ id, finding: name, reason }, call) => {
    const { review, finding } = await findingOf(id, name)
    await host.dismiss(review, finding, reason, call.signal)
    return reply({ dismissed: finding, verdict: (await host.service.open(review)).verdict })
  })

  await server.connect(new StdioServerTransport())
  return { close: () => jobs.stopAll().then(() => server.close()) }
}
