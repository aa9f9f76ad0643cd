import { dirname, relative, sep } from 'node:path'

/** By the paths' text alone: no link is followed. A folder is within itself. */
export const isWithin = (folder: string, path: string): boolean => relative(folder, path).split(sep)[0] !== '..'

/** The folder itself, then each one above it. */
export const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))]
