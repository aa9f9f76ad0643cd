import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import plist from 'plist'

/** The marker that precedes the fuses in Electron's binary, the format's version, the count, and Electron's defaults. */
const FUSES = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x0810110001'

/**
 * Writes the parts of Electron's downloads for macOS and Linux that electron-builder touches.
 * @param {string} folder
 */
export function writeStandInElectron(folder) {
  const files = {
    'Electron.app/Contents/Info.plist': plist.build({}),
    'Electron.app/Contents/MacOS/Electron': '',
    'Electron.app/Contents/Frameworks/Electron Helper.app/Contents/MacOS/Electron Helper': '',
    'Electron.app/Contents/Frameworks/Electron Framework.framework/Electron Framework': FUSES,
    'Electron.app/Contents/Resources/electron.icns': '',
    electron: '',
    LICENSE: 'stand-in',
    'LICENSES.chromium.html': 'stand-in',
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
}
