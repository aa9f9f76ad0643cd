import { homedir } from 'node:os'
import { fileURLToPath } from 'node:url'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { type PastedPlace, pastedPlace } from '../../shared/pasted-place'

/** What a shell or a browser would make of it. */
export function expandPath(path: string): string {
  try {
    return path.startsWith('file://') ? fileURLToPath(path) : path.replace(/^~(?=\/)/, homedir)
  } catch (cause) {
    throw new CrosscheckError('input', `${path} names no file on this computer (${messageOf(cause)}).`, { cause })
  }
}

const forShell = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)

function explain(place: PastedPlace): string {
  if (place.kind === 'paths') {
    const words = place.paths.map((path) => forShell(expandPath(path).replace(/^-/, './-')))
    const what =
      words.length === 1 ? 'a path, not code. To review what it names, open it' : 'paths, not code. Open them'
    return `The paste is ${what}, or run: crosscheck review ${words.join(' ')}`
  }
  const pull = /\/pull\/(\d+)/.exec(place.url)?.[1]
  const remedy = pull
    ? `Open a clone of its repository, or run in one: crosscheck review --pr ${pull}`
    : 'Paste the code itself, or download it and run: crosscheck review PATH'
  return `The paste is a web address, not code, and Crosscheck does not fetch it. ${remedy}`
}

/** A reviewer would find no fault in a path, and approve it. */
export function refuseIfPlace(text: string): void {
  const place = pastedPlace(text)
  if (place) throw new CrosscheckError('input', explain(place))
}
