import { app, Menu } from 'electron'
import type { Command } from '../shared/calls/desktop'
import { COMMAND_ITEMS, menuTemplate, textMenuTemplate } from './menu-template'

const IN_DOCK = ['new-review', 'open-file', 'open-repository'] as const

export function installMenus(run: (command: Command) => void): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(process.platform === 'darwin', run)))
  app.dock?.setMenu(
    Menu.buildFromTemplate(IN_DOCK.map((command) => ({ label: COMMAND_ITEMS[command][0], click: () => run(command) }))),
  )
  app.on('web-contents-created', (_event, contents) => {
    contents.on('context-menu', (_event, place) => {
      const template = textMenuTemplate(place)
      if (template.length) Menu.buildFromTemplate(template).popup()
    })
  })
}
