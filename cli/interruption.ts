import { CrosscheckError } from '../shared/errors'

const SAME_INTERRUPT_MS = 1000

/** Aborts at a hang-up or one of these signals, so that work can end in good order; a second ends the process. */
export function interruption(signals: readonly NodeJS.Signals[]): AbortSignal {
  const interrupt = new AbortController()
  for (const name of new Set([...signals, 'SIGHUP'])) {
    process.on(name, function stop() {
      interrupt.abort(new CrosscheckError('model', 'Stopped.'))
      // Not `once`: npm passes the same Ctrl-C on again, and node-llama-cpp's listener ends the process if it is alone.
      setTimeout(() => process.off(name, stop), SAME_INTERRUPT_MS).unref()
    })
  }
  return interrupt.signal
}
