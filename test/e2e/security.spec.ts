import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { pathToFileURL } from 'node:url'
import { expect } from '@playwright/test'
import { APP_URL } from '../../electron/policy'
import { test as base } from './app'
import { watchNetwork } from './network'

/** A loopback server that notes whatever reaches it, by TCP or UDP. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const reached = []
    const tcp = createServer((_request, response) => response.end()).on('connection', () => reached.push('tcp'))
    const udp = createSocket('udp4').on('message', () => reached.push('udp'))
    await Promise.all([once(tcp.listen(0, '127.0.0.1'), 'listening'), once(udp.bind(0, '127.0.0.1'), 'listening')])
    const [host, udpHost] = [tcp, udp].map((socket) => `127.0.0.1:${socket.address().port}`)
    await use({ url: `http://${host}/`, host, udpHost, reached })
    tcp.close().closeAllConnections()
    udp.close()
  },
})
test.use({ model: null })

test('the page reaches no network, and cannot leave or open a window', async ({ app, window, server }) => {
  const outcomes = await window.evaluate(async ({ url, host, udpHost }) => {
    const loads = (target) =>
      new Promise((resolve) =>
        Object.assign(target, {
          onload: () => resolve(true),
          onopen: () => resolve(true),
          onerror: () => resolve(false),
        }),
      )
    const add = (tag, fields) => document.head.appendChild(Object.assign(document.createElement(tag), fields))
    add('link', { rel: 'preconnect', href: url })
    add('iframe', { src: url })
    navigator.sendBeacon(url)
    const turn = { urls: `turn:${host}?transport=tcp`, username: 'test', credential: 'test' }
    const peer = new RTCPeerConnection({ iceServers: [{ urls: `stun:${udpHost}` }, turn] })
    peer.createDataChannel('test')
    await peer.setLocalDescription()
    return {
      fetch: await fetch(url, { mode: 'no-cors' }).then(Boolean, () => false),
      image: await loads(add('img', { src: url })),
      script: await loads(add('script', { src: url })),
      socket: await loads(new WebSocket(`ws://${host}`)),
      window: open(url) !== null,
    }
  }, server)
  expect(outcomes).toEqual({ fetch: false, image: false, script: false, socket: false, window: false })

  // Past the page's own policy, the session refuses too.
  await expect(app.evaluate(({ net }, url) => net.fetch(url), server.url)).rejects.toThrow(/BLOCKED_BY_CLIENT/)

  await window.evaluate((url) => location.assign(url), server.url)
  // There is no event for a connection that is never made.
  await new Promise((resolve) => setTimeout(resolve, 1500))
  const urls = await app.evaluate(({ webContents }) => webContents.getAllWebContents().map((page) => page.getURL()))
  expect(urls).toEqual([APP_URL])
  expect(server.reached).toEqual([])
})

test('the page gets no file, no permission and no inline script, and can name no path', async ({
  app,
  window,
}, info) => {
  const path = info.outputPath('private.js')
  writeFileSync(path, 'globalThis.leaked = true')
  const outside = [
    pathToFileURL(path).href,
    `${APP_URL}../preload/preload.cjs`,
    `${APP_URL}..%2f..%2fscripts/ready.js`,
    `${APP_URL}${path}`,
  ]
  const page = await window.evaluate(
    async ({ outside, path }) => {
      const add = (fields) => document.head.appendChild(Object.assign(document.createElement('script'), fields))
      const loads = (src) =>
        new Promise((resolve) => add({ src, onload: () => resolve(true), onerror: () => resolve(false) }))
      add({ textContent: 'globalThis.leaked = true' })
      const paste = { kind: 'paste', text: 'a = 1' }
      const calls = await Promise.all([
        crosscheck.openDropped([new File(['a = 1'], path)]),
        ...[
          { input: { kind: 'paths', paths: [path] } },
          { input: { kind: 'git', cwd: path, target: { kind: 'local' } } },
          { input: { kind: 'files', grant: path } },
          { input: paste, root: path },
          { input: paste, project: path },
          { input: paste, model: path },
        ].flatMap((request) => [crosscheck.startReview(request), crosscheck.previewReview(request)]),
        Promise.resolve()
          .then(() => crosscheck.openDropped([path]))
          .catch(() => ({ ok: false })),
      ])
      const names = ['geolocation', 'notifications', 'camera', 'microphone', 'clipboard-read']
      return {
        loaded: (await Promise.all(outside.map(loads))).filter(Boolean),
        leaked: 'leaked' in globalThis,
        accepted: calls.filter(({ ok }) => ok),
        permissions: [
          await Notification.requestPermission(),
          ...(await Promise.all(names.map(async (name) => (await navigator.permissions.query({ name })).state))),
        ],
      }
    },
    { outside, path },
  )
  expect(page).toEqual({ loaded: [], leaked: false, accepted: [], permissions: Array(6).fill('denied') })

  const status = (url) => app.evaluate(({ net }, url) => net.fetch(url).then(({ status }) => status), url)
  expect(await Promise.all([APP_URL, ...outside.slice(1)].map(status))).toEqual([200, 404, 404, 404])
})

test('the network watcher notices a review through an endpoint, and each other way out', async ({
  app,
  window,
  server,
}) => {
  const seen = await watchNetwork(app)
  const ways = async () => [...new Set((await seen()).map((note) => note.split(' ')[0]))].sort()
  await window.evaluate(async (url) => {
    await crosscheck.setEndpoint({ settings: { url } })
    await crosscheck.chooseModel({ id: 'endpoint' })
    await crosscheck.startReview({ input: { kind: 'paste', text: 'a = 1' } })
  }, server.url)
  await expect.poll(ways).toContain('net')

  await app.evaluate(async ({ net }, { url, udpHost }) => {
    await process.getBuiltinModule('dns').promises.lookup('127.0.0.1')
    const socket = process.getBuiltinModule('dgram').createSocket('udp4')
    socket.send('test', Number(udpHost.split(':')[1]), '127.0.0.1', () => socket.close())
    await fetch(url)
    await net.fetch(url).catch(() => {})
  }, server)
  await expect.poll(ways).toEqual(['dns', 'fetch', 'net', 'session', 'udp'])
  await expect.poll(() => new Set(server.reached)).toEqual(new Set(['tcp', 'udp']))
})
