import { createRequire } from 'node:module'
import { dirname } from 'node:path'

/** Where the packaged app keeps a file that it leaves out of its archive. Any other path stays as it is. */
export const unpacked = (path: string): string => path.replace('/app.asar/', '/app.asar.unpacked/')

/** Where a dependency is installed, for a program that cannot read the archive. */
export const packageFolder = (name: string): string =>
  unpacked(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)))
