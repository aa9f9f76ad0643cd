import { execFileSync } from 'node:child_process'
import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const MAC_BUILD = /(darwin|mac)-(arm64|universal)/

/**
 * Installs the lock file as an Apple Silicon Mac would, and checks that every native dependency has its Mac build.
 * @param {string} folder
 */
export function installForMac(folder) {
  for (const file of ['package.json', 'package-lock.json', '.npmrc']) copyFileSync(file, join(folder, file))
  const args = ['ci', '--os=darwin', '--cpu=arm64', '--ignore-scripts', '--loglevel=error']
  execFileSync('npm', args, { cwd: folder, stdio: 'inherit' })

  /** @type {[string, { optionalDependencies?: Record<string, string> }][]} */
  const packages = Object.entries(JSON.parse(readFileSync('package-lock.json', 'utf8')).packages)
  const builds = packages.flatMap(([owner, { optionalDependencies = {} }]) =>
    Object.keys(optionalDependencies).flatMap((name) => (MAC_BUILD.test(name) ? { owner, name } : [])),
  )
  builds.push({ owner: '', name: '@node-llama-cpp/mac-arm64-metal' })
  const missing = builds
    .filter(({ owner, name }) => ![owner, ''].some((at) => existsSync(join(folder, at, 'node_modules', name))))
    .map(({ name }) => name)

  // Some packages carry every platform's build inside them.
  for (const [path] of packages) {
    const prebuilds = join(folder, path, 'prebuilds')
    if (existsSync(prebuilds) && !readdirSync(prebuilds).some((name) => /(darwin|macOS).*arm64/i.test(name)))
      missing.push(path)
  }

  if (missing.length > 0) throw new Error(`package-lock.json gives a Mac no build of: ${missing.join(', ')}`)
  console.log(`A Mac gets: ${[...new Set(builds.map(({ name }) => name))].join(', ')}`)
}
