// `npm start`: fetches Electron if need be, builds the app and opens it.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'

const root = join(import.meta.dirname, '..')

/**
 * Loading the `electron` package in Node downloads the binary if it is missing, and gives its path.
 * @returns {string | null}
 */
function findElectron() {
  try {
    const path = createRequire(import.meta.url)('electron')
    return existsSync(path) ? path : null
  } catch {
    return null
  }
}

/**
 * @param {string} command
 * @param {string[]} args
 * @returns {number} the exit status
 */
function run(command, args) {
  // Terminals inside Electron-based editors may set this, which would start the app as plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  const { status, error } = spawnSync(command, args, { cwd: root, env, stdio: 'inherit' })
  if (error) console.error(`Could not run ${command}: ${error.message}`)
  return status ?? 3
}

const electron = findElectron()
if (!electron) {
  console.error(`
Electron could not be downloaded, so the window cannot open. Its installer needs github.com and Node 22.12 or later
(this is ${process.version}). The same window opens in a browser tab without it:

  npm run start:browser
`)
  process.exit(3)
}

process.exit(run('npm', ['run', '-s', 'build:app']) || run(electron, ['.', ...process.argv.slice(2)]))
