import { z } from 'zod'

export const EDITOR_NAMES = {
  xcode: 'Xcode',
  vscode: 'Visual Studio Code',
  cursor: 'Cursor',
  zed: 'Zed',
  sublime: 'Sublime Text',
  bbedit: 'BBEdit',
} as const
export type Editor = keyof typeof EDITOR_NAMES
export const EDITORS = Object.keys(EDITOR_NAMES) as Editor[]

/** The settings that only the desktop app has. */
export const Preferences = z.object({
  appearance: z.enum(['system', 'light', 'dark']),
  editor: z.enum(EDITORS),
})
export type Preferences = z.infer<typeof Preferences>
