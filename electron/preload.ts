import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { type Api, CALLS, type CallName, type Pushes } from '../shared/api'
import { type CallChannel, channel } from './channels'

const caller = (name: CallChannel) => (argument: unknown) => ipcRenderer.invoke(channel(name), argument)

// The page may begin to listen a moment after it has loaded, and what the user opened must not be lost meanwhile.
const early: Pushes['opened'][] = []
const hold = (_event: unknown, opened: Pushes['opened']) => early.push(opened)
ipcRenderer.on(channel('opened'), hold)

const api = {
  ...Object.fromEntries(Object.keys(CALLS).map((name) => [name, caller(name as CallName)])),
  // A File that a script made has no path, so the page cannot name a file of its own choosing.
  openDropped: (files) => caller('openDropped')(files.map((file) => webUtils.getPathForFile(file))),
  on(name, listener) {
    const relay = (_event: unknown, payload: Pushes[typeof name]) => listener(payload)
    ipcRenderer.on(channel(name), relay)
    if (name === 'opened') {
      ipcRenderer.removeListener(channel(name), hold)
      for (const opened of early.splice(0)) ipcRenderer.emit(channel(name), null, opened)
    }
    return () => void ipcRenderer.removeListener(channel(name), relay)
  },
} satisfies Pick<Api<File>, 'openDropped' | 'on'>

contextBridge.exposeInMainWorld('crosscheck', api)
