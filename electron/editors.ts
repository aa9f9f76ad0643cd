import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { CrosscheckError, messageOf } from '../shared/errors'
import { EDITOR_NAMES, type Editor } from '../shared/preferences'

interface Launcher {
  /** The editor's command-line tool, inside its app: an app opened from Finder has no shell's PATH. */
  readonly bundled: string
  readonly onPath: string
  readonly args: (path: string, line: number) => string[]
}

const place: Launcher['args'] = (path, line) => [`${path}:${line}`]
const goto: Launcher['args'] = (path, line) => ['--goto', ...place(path, line)]

const LAUNCHERS: Record<Editor, Launcher> = {
  xcode: { bundled: 'Developer/usr/bin/xed', onPath: 'xed', args: (path, line) => ['--line', `${line}`, path] },
  vscode: { bundled: 'Resources/app/bin/code', onPath: 'code', args: goto },
  cursor: { bundled: 'Resources/app/bin/cursor', onPath: 'cursor', args: goto },
  zed: { bundled: 'MacOS/cli', onPath: 'zed', args: place },
  sublime: { bundled: 'SharedSupport/bin/subl', onPath: 'subl', args: place },
  bbedit: { bundled: 'Helpers/bbedit_tool', onPath: 'bbedit', args: (path, line) => [`+${line}`, path] },
}

/** The path is made absolute, so that no file's name can pass for an option. */
export function editorCommand(editor: Editor, path: string, line: number, exists: (path: string) => boolean) {
  const { bundled, onPath, args } = LAUNCHERS[editor]
  const tools = ['/', homedir()].map((root) =>
    join(root, 'Applications', `${EDITOR_NAMES[editor]}.app`, 'Contents', bundled),
  )
  return { program: tools.find((tool) => exists(tool)) ?? onPath, args: args(resolve(path), line) }
}

/** Never through the file's default handler, which would run a script. */
export async function openInEditor(editor: Editor, path: string, line: number): Promise<void> {
  if (!existsSync(path)) throw new CrosscheckError('usage', `${path} has been moved or deleted since the review.`)
  const { program, args } = editorCommand(editor, path, line, existsSync)
  try {
    await promisify(execFile)(program, args)
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'was not found' : `failed (${messageOf(cause)})`
    throw new CrosscheckError('usage', `${EDITOR_NAMES[editor]} ${why}. Choose your editor in Settings.`, { cause })
  }
}
