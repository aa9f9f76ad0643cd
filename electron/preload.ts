import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Api, Pushes } from '../shared/api'
import { type CallChannel, channel } from './channels'

const caller = (name: CallChannel) => (argument: unknown) => ipcRenderer.invoke(channel(name), argument)

const subscriber =
  <Name extends keyof Pushes>(name: Name) =>
  (listener: (payload: Pushes[Name]) => void) => {
    const relay = (_event: unknown, payload: Pushes[Name]) => listener(payload)
    ipcRenderer.on(channel(name), relay)
    return () => void ipcRenderer.removeListener(channel(name), relay)
  }

const api: Api<File> = {
  reviews: caller('reviews'),
  startReview: caller('startReview'),
  stopReview: caller('stopReview'),
  exportReview: caller('exportReview'),
  pickFile: caller('pickFile'),
  model: caller('model'),
  chooseModel: caller('chooseModel'),
  // A File that a script made has no path, so the page cannot name a file of its own choosing.
  readDroppedFile: (file) => caller('readDroppedFile')(webUtils.getPathForFile(file)),
  onEvents: subscriber('events'),
  onCommand: subscriber('command'),
}

contextBridge.exposeInMainWorld('crosscheck', api)
