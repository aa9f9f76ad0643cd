import { resolve } from 'node:path'
import { batched } from '../shared/batch'

/** Files dropped on the Dock together arrive one event each. */
const TOGETHER_MS = 100

/** The paths on a command line. Unpackaged, the first is the app's own folder. */
export function pathsIn(argv: readonly string[], cwd: string, isPackaged: boolean): string[] {
  const operands = argv.slice(1).filter((argument) => !argument.startsWith('-'))
  return operands.slice(isPackaged ? 0 : 1).map((path) => resolve(cwd, path))
}

/** Gathers paths that arrive together, and holds them until `ready`. */
export function gatherPaths(ready: Promise<unknown>, open: (paths: string[]) => unknown): (path: string) => void {
  const add = batched<string>(TOGETHER_MS, (paths) => open([...new Set(paths)]))
  return (path) => void ready.then(() => add(path))
}
