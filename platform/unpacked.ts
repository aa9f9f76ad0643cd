import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { pathToFileURL } from 'node:url'

/** Where the packaged app keeps a file that it leaves out of its archive. Any other path stays as it is. */
export const unpacked = (path: string): string => path.replace('/app.asar/', '/app.asar.unpacked/')

const locate = (specifier: string): string => unpacked(createRequire(import.meta.url).resolve(specifier))

/** Where a dependency is installed, for a program that cannot read the archive. */
export const packageFolder = (name: string): string => dirname(locate(`${name}/package.json`))

/** Loads an ES module from the disk, so that the programs and libraries that it finds beside itself have real paths. */
export const importUnpacked = <Module>(name: string): Promise<Module> =>
  import(/* @vite-ignore */ pathToFileURL(locate(name)).href)
