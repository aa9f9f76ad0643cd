import { ensureStarter } from '../../models/starter/starter'

/** Fetched once and linked into each test's data folder. `models pull` would also change the developer's model. */
export default async function fetchStarter() {
  await ensureStarter({ signal: new AbortController().signal, onProgress() {} })
}
