import type { MenuItemConstructorOptions as Item } from 'electron'
import type { Command } from '../shared/api/desktop'

/** Label and shortcut. The editor has ⌘[, ⌘], ⌘/, ⌘I, ⌘U, ⇧⌘K, ⌘⌫ and the arrows, so none is used here. */
export const COMMAND_ITEMS: Record<Command, readonly [label: string, accelerator?: string]> = {
  'show-settings': ['Settings…', 'CmdOrCtrl+,'],
  'new-review': ['New Review', 'CmdOrCtrl+N'],
  'open-file': ['Open…', 'CmdOrCtrl+O'],
  'open-repository': ['Open Repository…', 'CmdOrCtrl+Shift+O'],
  'open-model': ['Open Model…'],
  'export-markdown': ['Report as Markdown…', 'CmdOrCtrl+Shift+E'],
  'export-json': ['Result as JSON…'],
  'export-sarif': ['Findings as SARIF…'],
  'export-patch': ['Edits as a Patch…', 'CmdOrCtrl+Shift+S'],
  'copy-code': ['Copy Revised Code', 'CmdOrCtrl+Alt+C'],
  'copy-handoff': ['Copy Hand-off'],
  'search-history': ['Search History', 'CmdOrCtrl+Shift+F'],
  'show-findings': ['Findings', 'CmdOrCtrl+1'],
  'show-board': ['Board', 'CmdOrCtrl+2'],
  'show-revision': ['Revision', 'CmdOrCtrl+3'],
  'show-passes': ['Passes', 'CmdOrCtrl+4'],
  'show-activity': ['Activity', 'CmdOrCtrl+5'],
  'show-confidence': ['Why This Confidence', 'CmdOrCtrl+6'],
  'show-models': ['Models', 'CmdOrCtrl+Shift+M'],
  'show-diagnostics': ['Diagnostics'],
  'start-review': ['Start Review', 'CmdOrCtrl+Return'],
  'pause-review': ['Pause or Continue Review', 'CmdOrCtrl+P'],
  'stop-review': ['Stop Review', 'CmdOrCtrl+.'],
  'resume-review': ['Resume Review'],
  'review-again': ['Review Again', 'CmdOrCtrl+R'],
  'next-review': ['Next Review', 'CmdOrCtrl+Shift+]'],
  'previous-review': ['Previous Review', 'CmdOrCtrl+Shift+['],
  'apply-edits': ['Apply Edits to Files', 'CmdOrCtrl+Shift+P'],
  'undo-apply': ['Undo Apply'],
  'rename-review': ['Rename Review…'],
  'delete-review': ['Delete Review…'],
  'next-finding': ['Next Finding', "CmdOrCtrl+'"],
  'previous-finding': ['Previous Finding', "CmdOrCtrl+Shift+'"],
  'open-finding': ['Open in Editor', 'CmdOrCtrl+E'],
  'ask-finding': ['Ask…', 'CmdOrCtrl+K'],
  'copy-finding': ['Copy Finding', 'CmdOrCtrl+Shift+C'],
  'accept-edit': ['Accept Edit', 'CmdOrCtrl+Shift+Y'],
  'reject-edit': ['Reject Edit', 'CmdOrCtrl+Shift+N'],
  'dismiss-finding': ['Dismiss…', 'CmdOrCtrl+D'],
  'mute-rule': ['Mute Rule'],
  'restore-finding': ['Restore', 'CmdOrCtrl+Shift+D'],
}

/** These open the window if there is none. Any other is enabled only while the page says that it would answer. */
export const ALWAYS_ENABLED: ReadonlySet<string> = new Set<Command>([
  'new-review',
  'open-file',
  'open-repository',
  'open-model',
  'show-models',
  'show-settings',
  'show-diagnostics',
])

/** What the menus do without the page. */
export interface ShellActions {
  installCommand(): void
  showLicences(): void
}

const SEPARATOR: Item = { type: 'separator' }

const roles = (...names: NonNullable<Item['role']>[]): Item[] => names.map((role) => ({ role }))

const menu = (label: string, ...groups: Item[][]): Item => ({
  label,
  submenu: groups.filter((group) => group.length).flatMap((group, index) => (index ? [SEPARATOR, ...group] : group)),
})

/** Items come from roles, but not whole menus: `appMenu` has no place for Settings, and `viewMenu` brings DevTools. */
export function menuTemplate(isMac: boolean, run: (command: Command) => void, actions: ShellActions): Item[] {
  const items = (...commands: Command[]): Item[] =>
    commands.map((id) => {
      const [label, accelerator] = COMMAND_ITEMS[id]
      return { id, label, accelerator, enabled: ALWAYS_ENABLED.has(id), click: () => run(id) }
    })
  const onMac = (...macItems: Item[]) => (isMac ? macItems : [])
  const settings = [
    ...items('show-settings'),
    { id: 'install-command', label: 'Install the crosscheck Command…', click: actions.installCommand },
  ]

  return [
    ...onMac(
      menu(
        'Crosscheck',
        roles('about'),
        settings,
        roles('services'),
        roles('hide', 'hideOthers', 'unhide'),
        roles('quit'),
      ),
    ),
    menu(
      'File',
      [
        ...items('new-review', 'open-file', 'open-repository'),
        ...onMac({ role: 'recentDocuments', submenu: roles('clearRecentDocuments') }),
        ...items('open-model'),
      ],
      [menu('Export', items('export-markdown', 'export-json', 'export-sarif', 'export-patch'))],
      isMac ? [] : settings,
      roles(isMac ? 'close' : 'quit'),
    ),
    menu(
      'Edit',
      roles('undo', 'redo'),
      roles('cut', 'copy', 'paste', 'delete', 'selectAll'),
      items('copy-code', 'copy-handoff'),
      items('search-history'),
    ),
    menu(
      'View',
      items('show-findings', 'show-board', 'show-revision', 'show-passes', 'show-activity'),
      items('show-confidence'),
      items('show-models', 'show-diagnostics'),
      roles('resetZoom', 'zoomIn', 'zoomOut'),
      roles('togglefullscreen'),
    ),
    menu(
      'Review',
      items('start-review', 'pause-review', 'stop-review', 'resume-review', 'review-again'),
      items('apply-edits', 'undo-apply'),
      items('next-review', 'previous-review'),
      items('rename-review', 'delete-review'),
    ),
    menu(
      'Finding',
      items('next-finding', 'previous-finding'),
      items('ask-finding', 'open-finding', 'copy-finding'),
      items('accept-edit', 'reject-edit'),
      items('dismiss-finding', 'mute-rule', 'restore-finding'),
    ),
    { role: 'windowMenu' },
    // On a Mac this role adds the field that searches the menus.
    { role: 'help', submenu: [{ id: 'show-licences', label: 'Licences', click: actions.showLicences }] },
  ]
}

/** Empty where there is no text to act on. */
export function textMenuTemplate(at: Pick<Electron.ContextMenuParams, 'isEditable' | 'selectionText' | 'editFlags'>) {
  const { canCut, canCopy, canPaste } = at.editFlags
  if (!at.isEditable) return at.selectionText ? roles('copy') : []
  return [
    { role: 'cut', enabled: canCut },
    { role: 'copy', enabled: canCopy },
    { role: 'paste', enabled: canPaste },
    SEPARATOR,
    { role: 'selectAll' },
  ] satisfies Item[]
}
