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
  library: caller('library'),
  pullModel: caller('pullModel'),
  pauseModel: caller('pauseModel'),
  removeModel: caller('removeModel'),
  chooseModel: caller('chooseModel'),
  openModel: caller('openModel'),
  openLicence: caller('openLicence'),
  loadModel: caller('loadModel'),
  cancelLoad: caller('cancelLoad'),
  unloadModel: caller('unloadModel'),
  modelChecks: caller('modelChecks'),
  checkModel: caller('checkModel'),
  stopCheck: caller('stopCheck'),
  setModelsFolder: caller('setModelsFolder'),
  setIdleMinutes: caller('setIdleMinutes'),
  setEndpoint: caller('setEndpoint'),
  diagnose: caller('diagnose'),
  saveTrace: caller('saveTrace'),
  stopDiagnostics: caller('stopDiagnostics'),
  // A File that a script made has no path, so the page cannot name a file of its own choosing.
  openDropped: (file) => caller('openDropped')(webUtils.getPathForFile(file)),
  onEvents: subscriber('events'),
  onCommand: subscriber('command'),
  onLibrary: subscriber('library'),
  onChecks: subscriber('checks'),
  onDiagnostics: subscriber('diagnostics'),
}

contextBridge.exposeInMainWorld('crosscheck', api)
