import { existsSync, readFileSync } from 'node:fs'

/** The folders of the installed packages that are loaded at run time, and so are shipped whole. */
export const unbundledPackages = () =>
  Object.entries(JSON.parse(readFileSync('package-lock.json', 'utf8')).packages)
    .filter(([folder, { dev, devOptional }]) => folder && !dev && !devOptional && existsSync(`${folder}/package.json`))
    .map(([folder]) => folder)
    // TypeScript is an optional peer of node-llama-cpp, so the lock file does not mark its binaries as for development.
    .filter((folder) => !folder.includes('/@typescript/'))
