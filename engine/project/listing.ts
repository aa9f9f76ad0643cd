import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { readInside } from './confine'

/** Never shown to a model, whether the project ignores them or not. */
const SECRETS = ignore({ allowRelativePaths: true }).add(
  (
    '.git .hg .svn .jj .env* *.env .dev.vars .ssh .aws .gnupg .kube .netrc .npmrc .pypirc .pgpass .htpasswd ' +
    '.git-credentials id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore ' +
    '*.mobileprovision *.tfvars *.tfstate* credentials credentials.json secrets.json secrets.yml secrets.yaml ' +
    'secrets.toml secrets.plist secrets.xcconfig service-account*.json client_secret*.json !credentials/'
  ).split(' '),
)
/** Other people's code, which would use up the bound in a project that has no `.gitignore`. */
const DEPENDENCIES = new Set(['node_modules', '.venv', 'site-packages', '__pycache__', 'Pods', 'DerivedData', '.build'])

export const isSecret = (path: string): boolean => SECRETS.ignores(path)
export const holdsPrivateKey = (text: string): boolean => /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/.test(text)

interface IgnoreFile {
  /** Empty, or with a final slash. */
  readonly folder: string
  readonly patterns: Ignore
}

/** As in git, the nearest file that has an opinion decides. */
function isIgnored(path: string, nearestFirst: readonly IgnoreFile[]): boolean {
  for (const { folder, patterns } of nearestFirst) {
    const { ignored, unignored } = patterns.test(path.slice(folder.length))
    if (ignored || unignored) return ignored
  }
  return false
}

export interface Listing {
  readonly paths: readonly string[]
  /** The bound was reached, or a folder had to be left out. */
  readonly cut: boolean
}

/** Shallow files first. The walk is ours because a glob cannot stop at a bound, and reads ignore files through links. */
export async function listFiles(root: string, mostEntries: number): Promise<Listing> {
  const readPatterns = async (folder: string, path: string): Promise<IgnoreFile[]> => {
    const file = await readInside(root, path)
    return file ? [{ folder, patterns: ignore({ allowRelativePaths: true }).add(file.text) }] : []
  }
  const paths: string[] = []
  const queue = [{ folder: '', inherited: await readPatterns('', '.git/info/exclude') }]
  let seen = 0
  let cut = false
  for (const { folder, inherited } of queue) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])
    const hasOwn = entries.some((entry) => entry.name === '.gitignore' && entry.isFile())
    const own = hasOwn ? await readPatterns(folder, `${folder}.gitignore`) : []
    // With its ignore file unreadable, there is no telling what in a folder is private.
    if (hasOwn && own.length === 0) {
      cut = true
      continue
    }
    const rules = [...own, ...inherited]
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (++seen > mostEntries) return { paths, cut: true }
      const path = `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`
      if (DEPENDENCIES.has(entry.name) || isSecret(path) || isIgnored(path, rules)) continue
      if (entry.isDirectory()) queue.push({ folder: path, inherited: rules })
      else if (entry.isFile()) paths.push(path)
    }
  }
  return { paths, cut }
}
