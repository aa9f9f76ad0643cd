import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { onTestFinished } from 'vitest'
import { COMMAND, scratchFolder } from './command'

/** The SDK's own client, with the built command as its server. `call` throws what a tool refuses. */
export async function agentIn(cwd, flags, { roots, home = scratchFolder() } = {}) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: roots ? { roots: {} } : {} })
  if (roots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }))
  const env = { PATH: process.env.PATH, CROSSCHECK_HOME: home }
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [COMMAND, 'mcp', ...flags], cwd, env }),
  )
  onTestFinished(() => client.close())
  async function call(name, input, options = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, options)
    if (isError) throw new Error(content[0].text)
    return JSON.parse(content[0].text)
  }
  return { client, call }
}
