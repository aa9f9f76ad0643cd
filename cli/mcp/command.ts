import { once } from 'node:events'
import { modelCommand } from '../model-options'
import { withHost } from '../session'

export const mcpCommand = modelCommand('mcp')
  .description('serve reviews to a coding agent, over the Model Context Protocol on standard input and output')
  .option('--prove', 'run a program for each finding, in the sandbox')
  .option('--trust-model', 'skip the model check')
  .action((flags) =>
    withHost(flags, async (host, { signal }) => {
      const { serveAgent } = await import('./server')
      const { model, prove, trustModel } = flags
      const server = await serveAgent(host, { model, prove, trustModel })
      await Promise.race([once(process.stdin, 'end'), once(signal, 'abort')])
      await server.close()
    }),
  )
