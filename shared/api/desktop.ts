import { z } from 'zod'
import { Preferences } from '../preferences'
import { method } from './method'

/** The screens besides the editor and the reviews. */
export type Panel = 'models' | 'settings' | 'diagnostics'

/** What the menu bar can ask of the page. */
export type Command =
  | `show-${Panel}`
  | `show-${'findings' | 'board' | 'revision' | 'passes' | 'activity' | 'confidence'}`
  | `${'new' | 'start' | 'stop' | 'pause' | 'resume' | 'rename' | 'delete' | 'next' | 'previous'}-review`
  | `open-${'file' | 'repository' | 'model'}`
  | `${'next' | 'previous' | 'dismiss' | 'restore' | 'copy' | 'open' | 'ask'}-finding`
  | `${'accept' | 'reject'}-edit`
  | `export-${'markdown' | 'json' | 'sarif' | 'patch'}`
  | `copy-${'code' | 'handoff'}`
  | 'mute-rule'
  | 'apply-edits'
  | 'undo-apply'
  | 'review-again'
  | 'search-history'

export const MenuItem = z.object({ id: z.string(), label: z.string(), enabled: z.boolean().default(true) })
export type MenuItem = z.infer<typeof MenuItem>

export const DESKTOP_METHODS = {
  /** A native menu at the pointer. Gives the id chosen; null if none was, or the host has no menus. */
  contextMenu: method<string | null>().takes(z.array(MenuItem)),
  /** The commands that the page would answer now. The menu bar greys out the others. */
  enableCommands: method<void>().takes(z.array(z.string())),
  /** False if the host cannot tell. */
  isOnBattery: method<boolean>().takes(z.void()),
  /** Null if the host has none. */
  preferences: method<Preferences | null>().takes(z.void()),
  setPreferences: method<void>().takes(Preferences),
}

export interface DesktopPushes {
  command: Command
  /** Whether the machine is on battery now. */
  battery: boolean
  /** The id of a review to put on show. */
  reveal: string
  /** What went wrong with something that the user did outside the page, such as a drop on the Dock. */
  problem: string
}
