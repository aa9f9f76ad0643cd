import { createParser } from 'eventsource-parser'
import { create } from 'zustand'
import type { Result } from '../../shared/api'
import type { BrowserPushes } from '../../shared/browser'

export const TROUBLE = {
  gone: 'Crosscheck has stopped. Run "npm run start:browser" again, and open the address that it prints.',
  refused: 'This tab is not connected. Open the whole address that "npm run start:browser" printed.',
}

export const useConnection = create<{ trouble: keyof typeof TROUBLE | null; question: string | null }>(() => ({
  trouble: null,
  question: null,
}))

/** Moves the token out of the address bar, and keeps it for a reload. */
function takeToken(): string {
  if (location.hash) {
    sessionStorage.setItem('token', location.hash.slice(1))
    history.replaceState(null, '', location.pathname)
  }
  return sessionStorage.getItem('token') ?? ''
}

export const failed = (message: string): Result<never> => ({ ok: false, failure: { code: 'internal', message } })

/** Calls go out as POSTs, and pushes come back as server-sent events. */
export function connectToHost(onPush: (name: keyof BrowserPushes, payload: unknown) => void) {
  const headers = { Authorization: `Bearer ${takeToken()}` }
  // Pasting the whole address into this tab changes only the fragment, which loads nothing.
  window.addEventListener('hashchange', () => location.reload())
  const post = (route: string, body?: BodyInit) => fetch(`/api/${route}`, { method: 'POST', headers, body })

  /** `EventSource` cannot send a header, and the token must stay out of URLs. */
  async function listen(onOpen: () => void): Promise<keyof typeof TROUBLE> {
    const response = await post('pushes')
    if (!response.ok || !response.body) return 'refused'
    onOpen()
    const parser = createParser({
      onEvent: ({ event, data }) => onPush(event as keyof BrowserPushes, JSON.parse(data)),
    })
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
    for (let read = await reader.read(); !read.done; read = await reader.read()) parser.feed(read.value)
    return 'gone'
  }

  const listening = new Promise<void>((resolve) => {
    void listen(resolve)
      .catch(() => 'gone' as const)
      .then((trouble) => useConnection.setState({ trouble, question: null }))
      .then(resolve)
  })

  return async function call<Value>(route: string, body: BodyInit): Promise<Result<Value>> {
    // The page asks for the state and then follows its changes, so none may fall between the two.
    await listening
    const { trouble } = useConnection.getState()
    if (trouble) return failed(TROUBLE[trouble])
    try {
      const response = await post(route, body)
      return response.ok ? await response.json() : failed(await response.text())
    } catch {
      return failed(TROUBLE.gone)
    }
  }
}
