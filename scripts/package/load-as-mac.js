// `load-as-mac.js FOLDER MODULE…` loads each module from the folder as a Mac would, short of running native code.
import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

Object.defineProperties(process, { platform: { value: 'darwin' }, arch: { value: 'arm64' } })
process.dlopen = (_module, path) => void statSync(path)

const [folder = '', ...modules] = process.argv.slice(2)
// Names are resolved from the file that imports them.
writeFileSync(join(folder, 'load.mjs'), 'export default (name) => import(name)')
const { default: load } = await import(join(folder, 'load.mjs'))
for (const name of modules) {
  const { libraryPath } = (await load(name)).default ?? {}
  if (libraryPath) statSync(libraryPath)
}
