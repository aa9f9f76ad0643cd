// A process that holds a model and does as its parent says. Arguments: the model's file, as JSON, and a behaviour.
import { ModelHost } from '../../models/host'

const file = JSON.parse(process.argv[2])
const behaviour = process.argv[3]
const host = new ModelHost({ holder: 'the other process', idleMs: () => 3_600_000, onChange() {} })
const { signal } = new AbortController()
if (behaviour === 'stops-politely') {
  // Not `once`: node-llama-cpp brings a listener that ends the process if it finds itself the only one left.
  process.on('SIGINT', function first() {
    setImmediate(() => process.off('SIGINT', first).send('stopping'))
  })
}

const model = await host.acquire(
  file,
  { contextSize: 8192, sequences: 1 },
  {
    signal,
    onProgress: ({ fraction }) => behaviour === 'dies-loading' && fraction && process.kill(process.pid, 'SIGKILL'),
  },
)
const generate = (onProgress) =>
  model.generate(
    {
      prompt: { system: '', shared: '', ask: 'Count to a thousand.' },
      schema: null,
      thoughtBudget: 0,
      maxAnswerTokens: 4,
      sampling: { temperature: 0 },
      seed: 1,
    },
    { signal, onProgress },
  )

if (behaviour === 'leaves') host.release()
else {
  process.on('message', async (order) => {
    if (order === 'release') {
      await generate()
      host.release()
      setImmediate(() => process.send('released'))
    }
    // Two at a time on one sequence, so that the model never rests.
    const forEver = async () => {
      for (;;) await generate(({ tokens }) => tokens && process.send('generating'))
    }
    if (order === 'generate') await Promise.all([forEver(), forEver()])
  })
  process.send('loaded')
}
