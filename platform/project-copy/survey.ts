import { existsSync } from 'node:fs'
import { lstat, readdir, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join, relative } from 'node:path'
import prettyBytes from 'pretty-bytes'
import { isWithin, upFrom } from '../paths'
import { refuseToCopy } from './project'

/** One item of a project's copy. `path` is relative to the copy's root, and `source` has its links resolved. */
export type Entry = { readonly path: string } & (
  | { readonly kind: 'folder' }
  | { readonly kind: 'file'; readonly source: string }
  | { readonly kind: 'link'; readonly target: string }
)

const MOST_BYTES = 2 * 1024 ** 3
const MOST_ENTRIES = 100_000

/** `.git` may lead back to the user's repository. The others could answer for code that has since changed. */
const LEFT_OUT = ['.git', '__pycache__', '.build', 'DerivedData']
const PACKAGE_CACHES = ['.cache', '.vite', '.vite-temp', '.vitest', '.tmp']

/**
 * Lists what a copy of the project holds, each folder before its contents. Installed packages are linked. Any other
 * link leads to its target's copy, so that nothing written through it reaches the user's files.
 */
export async function survey(root: string, signal: AbortSignal): Promise<Entry[]> {
  const entries: Entry[] = [{ kind: 'folder', path: '' }]
  let bytes = 0

  async function visitAll(folder: string, path: string, amongPackages: boolean, trail: readonly string[]) {
    const leftOut = amongPackages ? PACKAGE_CACHES : LEFT_OUT
    for (const name of await readdir(folder).catch(() => [])) {
      if (!leftOut.includes(name)) await visit(join(folder, name), join(path, name), amongPackages, [...trail, folder])
    }
  }

  async function visit(found: string, path: string, amongPackages: boolean, trail: readonly string[]) {
    signal.throwIfAborted()
    if (entries.length > MOST_ENTRIES) throw refuseToCopy(root, `holds over ${MOST_ENTRIES.toLocaleString('en')} files`)
    const item = await inspect(found)
    if (!item) return
    const { source, stats } = item
    const name = basename(path)

    if (source !== found && isWithin(root, source)) {
      entries.push({ kind: 'link', path, target: relative(dirname(join(root, path)), source) || '.' })
    } else if (isInstalled(name, source, amongPackages && (stats.isDirectory() || source !== found))) {
      entries.push({ kind: 'link', path, target: source })
    } else if (stats.isFile()) {
      bytes += stats.size
      if (bytes > MOST_BYTES) throw refuseToCopy(root, `holds over ${prettyBytes(MOST_BYTES, { binary: true })}`)
      entries.push({ kind: 'file', path, source })
    } else if (stats.isDirectory() && !isCache(source) && !trail.some((above) => isWithin(source, above))) {
      entries.push({ kind: 'folder', path })
      await visitAll(source, path, amongPackages || name === 'node_modules', trail)
    }
  }

  await visitAll(root, '', false, [])
  // Node also looks for packages in the folders above.
  const above = upFrom(dirname(root)).find((folder) => existsSync(join(folder, 'node_modules')))
  if (above) entries.push({ kind: 'link', path: join('..', 'node_modules'), target: join(above, 'node_modules') })
  return entries
}

/** Null for a link that leads nowhere, and for a file that has just gone. */
async function inspect(path: string) {
  try {
    const own = await lstat(path)
    return own.isSymbolicLink()
      ? { source: await realpath(path), stats: await stat(path) }
      : { source: path, stats: own }
  } catch {
    return null
  }
}

/** Node's packages are linked one by one, since a workspace's own are among them and must lead to the copy. */
function isInstalled(name: string, source: string, mayBePackage: boolean): boolean {
  if (mayBePackage) return name !== '.bin' && !name.startsWith('@')
  return ['pyvenv.cfg', 'conda-meta'].some((sign) => existsSync(join(source, sign)))
}

/** Cargo, pytest and others mark their caches so. */
const isCache = (folder: string) => existsSync(join(folder, 'CACHEDIR.TAG'))
