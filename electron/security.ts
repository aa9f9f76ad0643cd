import { readFile } from 'node:fs/promises'
import { extname } from 'node:path'
import { app, protocol, session } from 'electron'
import { CONTENT_SECURITY_POLICY } from '../shared/content-security'
import { APP_SCHEME, fileFor, isAppUrl, isPermitted } from './policy'

const CONTENT_TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' }

/** Must run before the app is ready. */
export function lockDownApp(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: APP_SCHEME, privileges: { standard: true, secure: true } }])
  // Covers what `webRequest` never sees, such as preconnects and WebRTC over TCP. Node, which downloads models, is apart.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND')
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault())
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  })
}

/** Serves the page from `root` and from nowhere else. */
export function servePage(root: string): void {
  const { defaultSession } = session
  defaultSession.setSpellCheckerEnabled(false)
  defaultSession.setPermissionRequestHandler((_contents, permission, grant, { requestingUrl }) =>
    grant(isPermitted(permission, requestingUrl)),
  )
  defaultSession.setPermissionCheckHandler((_contents, permission, origin) => isPermitted(permission, origin))
  defaultSession.on('will-download', (event) => event.preventDefault())
  defaultSession.webRequest.onBeforeRequest(({ url }, decide) => decide({ cancel: !isAppUrl(url) }))

  protocol.handle(APP_SCHEME, async ({ url }) => {
    const path = fileFor(url, root)
    const type = path && CONTENT_TYPES[extname(path)]
    const body = type && (await readFile(path, 'utf8').catch(() => null))
    if (!type || body === null) return new Response('Not found', { status: 404 })
    return new Response(body, {
      headers: {
        'content-type': `${type}; charset=utf-8`,
        'content-security-policy': CONTENT_SECURITY_POLICY,
        'x-content-type-options': 'nosniff',
      },
    })
  })
}
