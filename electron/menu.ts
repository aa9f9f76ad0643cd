import { app, Menu, type MenuItemConstructorOptions } from 'electron'
import type { Command } from '../shared/calls/desktop'

const SEPARATOR = { type: 'separator' } as const

export function installMenus(run: (command: Command) => void): void {
  const isMac = process.platform === 'darwin'
  const item = (label: string, command: Command, accelerator?: string): MenuItemConstructorOptions => ({
    id: command,
    label,
    accelerator,
    click: () => run(command),
  })
  const settings = item('Settings…', 'show-settings', 'CmdOrCtrl+,')
  // By hand, because the `appMenu` role has no place for Settings.
  const appMenu: MenuItemConstructorOptions = {
    label: app.name,
    submenu: [
      { role: 'about' },
      SEPARATOR,
      settings,
      SEPARATOR,
      { role: 'services' },
      SEPARATOR,
      { role: 'hide' },
      { role: 'hideOthers' },
      { role: 'unhide' },
      SEPARATOR,
      { role: 'quit' },
    ],
  }

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [appMenu] : []),
      {
        label: 'File',
        submenu: [
          item('New Review', 'new-review', 'CmdOrCtrl+N'),
          item('Open File…', 'open-file', 'CmdOrCtrl+O'),
          item('Open Model…', 'open-model'),
          SEPARATOR,
          ...(isMac ? [] : [settings, SEPARATOR]),
          { role: isMac ? 'close' : 'quit' },
        ],
      },
      { role: 'editMenu' },
      {
        // By hand, because the `viewMenu` role brings Reload and the developer tools.
        label: 'View',
        submenu: [
          item('Models', 'show-models', 'CmdOrCtrl+Shift+M'),
          item('Diagnostics', 'show-diagnostics'),
          SEPARATOR,
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          SEPARATOR,
          { role: 'togglefullscreen' },
        ],
      },
      {
        label: 'Review',
        submenu: [
          item('Start Review', 'start-review', 'CmdOrCtrl+Return'),
          item('Stop Review', 'stop-review', 'CmdOrCtrl+.'),
        ],
      },
      { role: 'windowMenu' },
    ]),
  )

  app.on('web-contents-created', (_event, contents) => {
    contents.on('context-menu', (_event, { isEditable, selectionText }) => {
      const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
      if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup()
    })
  })
}
