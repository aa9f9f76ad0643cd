import type { RawFile } from './intake'

/** Two commits or patches may touch the same file: `a.py`, `a.py (2)`. */
export function withUniquePaths(files: readonly RawFile[]): RawFile[] {
  const taken = new Set<string>()
  const copies = new Map<string, number>()
  return files.map((file) => {
    const realPath = file.realPath ?? file.path
    let { path } = file
    while (taken.has(path)) {
      const copy = (copies.get(realPath) ?? 1) + 1
      copies.set(realPath, copy)
      path = `${realPath} (${copy})`
    }
    taken.add(path)
    return path === file.path ? file : { ...file, path, realPath }
  })
}
