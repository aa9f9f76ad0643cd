import type { ElectronApplication } from '@playwright/test'

/**
 * Notes every try at the network by the main process, and by Chromium for any page. Gives a way to read the notes.
 * Connections to a local socket file are not the network.
 */
export async function watchNetwork(app: ElectronApplication): Promise<() => Promise<string[]>> {
  await app.evaluate(({ session }) => {
    const seen = []
    globalThis.networkSeen = seen
    const [net, dns, dgram, { syncBuiltinESMExports }] = ['net', 'dns', 'dgram', 'module'].map((name) =>
      process.getBuiltinModule(name),
    )
    const watch = (owner, method, label, counts = (_first) => true) => {
      const original = owner[method]
      owner[method] = function (...args) {
        if (counts(args.flat()[0])) seen.push(`${label} ${JSON.stringify(args.flat()[0], ['host', 'port'])}`)
        return original.apply(this, args)
      }
    }
    watch(globalThis, 'fetch', 'fetch')
    watch(net.Socket.prototype, 'connect', 'net', (target) => !target?.path)
    for (const method of ['send', 'connect']) watch(dgram.Socket.prototype, method, 'udp')
    for (const owner of [dns, dns.promises]) {
      for (const method of Object.keys(owner).filter((name) => /^(lookup|resolve|reverse)/.test(name))) {
        watch(owner, method, 'dns')
      }
    }
    syncBuiltinESMExports()

    // The app's own hook is `onBeforeRequest`; a request that it cancels ends in an error.
    const note = ({ url }) => /^(https?|wss?):/.test(url) && seen.push(`session ${url}`)
    session.defaultSession.webRequest.onSendHeaders(note)
    session.defaultSession.webRequest.onErrorOccurred(note)
  })
  return () => app.evaluate(() => globalThis.networkSeen)
}
