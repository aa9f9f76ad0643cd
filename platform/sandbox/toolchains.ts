import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { readdir, realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { isWithin, upFrom } from '../paths'
import { findIn, usersFolders } from '../programs'

export interface Toolchain {
  /** The program itself, and no version manager's stand-in for it. */
  readonly program: string
  /** What it needs to read, which may be in the home folder. */
  readonly readable: readonly string[]
  readonly env?: Readonly<Record<string, string>>
}

/** The project's root, and the folder in it from which its own tools are looked for. */
export interface Place {
  readonly root: string
  readonly folder: string
}

/** Not the prefix itself, which may be `~/.local`. */
const partsOf = (prefix: string): string[] => ['bin', 'lib', 'lib64', 'pyvenv.cfg'].map((part) => join(prefix, part))

/** The user's PATH, without what a project supplies: that is a stranger's code, for the sandbox only. */
export async function trustedFolders(place: Place | null): Promise<string[]> {
  const isSupplied = (folder: string) => folder.includes('/node_modules/') || (place && isWithin(place.root, folder))
  return (await usersFolders()).filter((folder) => !isSupplied(folder))
}

/** Asks one of the user's tools about itself, far from the project, whose files could tell a version manager what to run. */
async function ask(name: string, args: readonly string[], place: Place | null): Promise<string[] | null> {
  const folders = await trustedFolders(place)
  const program = await findIn(folders, name)
  const env = { ...process.env, PATH: folders.join(delimiter), GOTOOLCHAIN: 'local' }
  const answer = program && promisify(execFile)(program, args, { cwd: homedir(), env, timeout: 20_000 })
  return answer ? answer.then(({ stdout }) => stdout.trim().split('\n')).catch(() => null) : null
}

/** A project's link could name any folder, so it is believed only if that holds a Python. */
async function ownPython({ root, folder }: Place): Promise<Toolchain | null> {
  const environment = upFrom(folder)
    .filter((above) => isWithin(root, above))
    .flatMap((above) => ['.venv', 'venv', 'env'].map((name) => join(above, name)))
    .find((candidate) => ['pyvenv.cfg', 'bin/python'].every((part) => existsSync(join(candidate, part))))
  if (!environment) return null
  const program = join(environment, 'bin/python')
  const base = dirname(dirname(await realpath(program)))
  const libraries = await readdir(join(base, 'lib')).catch(() => [])
  const isPython = libraries.some((name) => existsSync(join(base, 'lib', name, 'os.py')))
  return { program, readable: [environment, ...(isPython ? partsOf(base) : [])] }
}

const ABOUT_PYTHON =
  'import site, sys; print(sys.executable, site.getuserbase(), site.getusersitepackages(), sys.prefix, sys.base_prefix, sep="\\n")'

async function python(place: Place | null): Promise<Toolchain | null> {
  const own = place && (await ownPython(place))
  if (own) return own
  const [program, base = '', packages = '', ...prefixes] =
    (await ask('python3', ['-I', '-c', ABOUT_PYTHON], place)) ?? []
  return program ? { program, readable: [packages, ...prefixes.flatMap(partsOf)], env: { PYTHONUSERBASE: base } } : null
}

async function node(place: Place | null): Promise<Toolchain | null> {
  // The packaged app refuses to run as Node, so that no other program can borrow its permissions.
  const own = process.versions.electron ? undefined : process.execPath
  const [program = own] = (await ask('node', ['-p', 'process.execPath'], place)) ?? []
  return program ? { program, readable: partsOf(dirname(dirname(program))) } : null
}

async function go(place: Place | null): Promise<Toolchain | null> {
  const [root, modules = ''] = (await ask('go', ['env', 'GOROOT', 'GOMODCACHE'], place)) ?? []
  const env = { GOMODCACHE: modules, GOPROXY: 'off', GOTOOLCHAIN: 'local', GOFLAGS: '-buildvcs=false' }
  return root ? { program: join(root, 'bin/go'), readable: [root, modules], env } : null
}

async function swift(place: Place | null): Promise<Toolchain | null> {
  const found = await findIn(await trustedFolders(place), 'swiftc')
  return found ? { program: found, readable: partsOf(dirname(dirname(await realpath(found)))) } : null
}

/** Each gives null if its toolchain is not installed. */
export const TOOLCHAINS = { python, node, go, swift }
