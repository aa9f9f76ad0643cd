import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { type Api, CALLS, type CallName, type Pushes } from '../shared/api'
import { type CallChannel, channel } from './channels'

const caller = (name: CallChannel) => (argument: unknown) => ipcRenderer.invoke(channel(name), argument)

const api = {
  ...Object.fromEntries(Object.keys(CALLS).map((name) => [name, caller(name as CallName)])),
  // A File that a script made has no path, so the page cannot name a file of its own choosing.
  openDropped: (file) => caller('openDropped')(webUtils.getPathForFile(file)),
  on(name, listener) {
    const relay = (_event: unknown, payload: Pushes[typeof name]) => listener(payload)
    ipcRenderer.on(channel(name), relay)
    return () => void ipcRenderer.removeListener(channel(name), relay)
  },
} satisfies Pick<Api<File>, 'openDropped' | 'on'>

contextBridge.exposeInMainWorld('crosscheck', api)
