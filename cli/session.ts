import { ModelLibrary } from '../models/library/library'
import type { OpenOptions } from '../models/model'
import { CrosscheckError } from '../shared/errors'
import { ENDPOINT } from '../shared/settings'
import { Host } from './host'
import { interruption } from './interruption'
import type { ModelFlags } from './model-options'
import { StatusLine } from './status-line'

/** `signal` aborts at the first Ctrl-C, so that work can end in good order; a second ends the process. */
export interface Session extends OpenOptions {
  readonly status: StatusLine
}

export async function withLibrary<Result>(
  flags: ModelFlags,
  work: (library: ModelLibrary, session: Session) => Promise<Result>,
): Promise<Result> {
  const tuning = {
    model: flags.endpointModel,
    contextSize: flags.endpointContext,
    parallel: flags.endpointParallel,
    timeoutSeconds: flags.endpointTimeout,
  }

  const library = new ModelLibrary('the crosscheck command', { url: flags.endpoint, ...tuning })
  if (Object.values(tuning).some(Boolean) && (flags.model ?? library.inUse) !== ENDPOINT) {
    throw new CrosscheckError('usage', 'The --endpoint-… options need an endpoint in use. Give --endpoint too.')
  }
  if (flags.loadAnyway) library.allowFullContext(flags.model)
  const status = new StatusLine(process.stderr)
  const signal = interruption(['SIGINT', 'SIGTERM'])
  try {
    const onProgress: Session['onProgress'] = (progress) => status.showStep(progress)
    return await work(library, { signal, status, onProgress })
  } finally {
    for (const notice of library.notices) status.log(notice)
    status.clear()
    await library.dispose()
  }
}

export const withHost = <Result>(flags: ModelFlags, work: (host: Host, session: Session) => Promise<Result>) =>
  withLibrary(flags, (library, session) => {
    const host = new Host(library)
    return work(host, session).finally(() => host.service.dispose())
  })
