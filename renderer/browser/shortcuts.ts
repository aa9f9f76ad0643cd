import type { Command } from '../../shared/api/desktop'

const WITH_COMMAND: Partial<Record<string, Command>> = { Enter: 'start-review', '.': 'stop-review', o: 'open-file' }

/** A browser keeps these for itself when they come with ⌘ or Ctrl. By `code`, since ⌥ changes the letter. */
const WITH_OPTION: Partial<Record<string, Command>> = {
  KeyN: 'new-review',
  KeyP: 'pause-review',
  KeyM: 'show-models',
  Comma: 'show-settings',
  Digit1: 'show-findings',
  Digit2: 'show-board',
  Digit3: 'show-revision',
  Digit4: 'show-passes',
  Digit5: 'show-activity',
  Digit6: 'show-confidence',
}

function commandOf({ key, code, metaKey, ctrlKey, altKey, shiftKey, target }: KeyboardEvent): Command | undefined {
  if (shiftKey) return undefined
  if (metaKey || ctrlKey) return altKey ? undefined : WITH_COMMAND[key]
  // On a Mac, ⌥ with a key types a character, such as # or ~ on some keyboards.
  const isField = target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea'))
  return altKey && !(isField && navigator.userAgent.includes('Macintosh')) ? WITH_OPTION[code] : undefined
}

/** A tab has no menu bar to catch them. */
export function listenForShortcuts(run: (command: Command) => void): void {
  const onKey = (event: KeyboardEvent) => {
    const command = commandOf(event)
    if (!command || document.querySelector('dialog[open]')) return
    event.preventDefault()
    event.stopPropagation()
    run(command)
  }
  window.addEventListener('keydown', onKey, { capture: true })
}
