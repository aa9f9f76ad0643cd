import ignore, { type Ignore } from 'ignore'
import type { Tree } from './tree'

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

export interface IgnoreFile {
  /** Empty, or with a final slash. */
  readonly folder: string
  readonly patterns: Ignore
}

export const ignoring = (folder: string, text: string, ignorecase = true): IgnoreFile => ({
  folder,
  patterns: ignore({ allowRelativePaths: true, ignorecase }).add(text),
})

/** As in git, the nearest file that has an opinion decides. */
export function isIgnored(path: string, nearestFirst: readonly IgnoreFile[]): boolean {
  for (const { folder, patterns } of nearestFirst) {
    const { ignored, unignored } = patterns.test(path.slice(folder.length))
    if (ignored || unignored) return ignored
  }
  return false
}

export interface FileList {
  readonly paths: readonly string[]
  /** The bound was reached, or a folder had to be left out. */
  readonly cut: boolean
}

/**
 * Shallow files first. `excluded` is git's own list for the repository. The walk is ours because a glob cannot stop at
 * a bound, reads ignore files through links, and knows only the disk.
 */
export async function listFiles(tree: Tree, excluded: string, mostEntries: number): Promise<FileList> {
  const paths: string[] = []
  const queue = [{ folder: '', inherited: [ignoring('', excluded)] }]
  let seen = 0
  let cut = false
  for (const { folder, inherited } of queue) {
    const names = await tree.namesIn(folder)
    const [own] = names.includes('.gitignore') ? await tree.read([`${folder}.gitignore`]) : ['']
    // With its ignore file unreadable, there is no telling what in a folder is private.
    if (typeof own !== 'string') {
      cut = true
      continue
    }
    const rules = own ? [ignoring(folder, own), ...inherited] : inherited
    for (const name of names.sort()) {
      if (++seen > mostEntries) return { paths, cut: true }
      const path = folder + name
      if (DEPENDENCIES.has(name.replace('/', '')) || isSecret(path) || isIgnored(path, rules)) continue
      if (name.endsWith('/')) queue.push({ folder: path, inherited: rules })
      else paths.push(path)
    }
  }
  return { paths, cut }
}
