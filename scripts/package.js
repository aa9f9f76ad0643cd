// `npm run package`: builds the disk image, and checks the app in it.
import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'
import config from '../electron-builder.config.js'
import { tryCommand } from './package/try-command.js'

if (process.platform !== 'darwin' || process.arch !== 'arm64') {
  console.error(`The disk image can be built only on a Mac with Apple Silicon, with an arm64 Node.
This is ${process.platform} on ${process.arch}. "npm run check:package" checks here what would go into it.`)
  process.exit(2)
}

const { APPLE_ID, APPLE_API_KEY, APPLE_KEYCHAIN_PROFILE } = process.env
if ((APPLE_ID || APPLE_API_KEY || APPLE_KEYCHAIN_PROFILE) && !config.mac.notarize) {
  console.error("Apple's credentials are set, but notarising also needs a certificate. Set CSC_NAME or CSC_LINK.")
  process.exit(2)
}

/** @param {string} command @param {string[]} args */
function run(command, ...args) {
  if (spawnSync(command, args, { stdio: 'inherit' }).status === 0) return
  console.error(`"${[command, ...args].join(' ')}" failed. Mend the cause shown above, then run the command again.`)
  process.exit(3)
}

const APP = 'dist/mac-arm64/Crosscheck.app'

run('node', 'scripts/ready.js')
// For Electron's and Chromium's licences, which are beside the binary.
run('npx', 'install-electron')
run('npm', 'run', '-s', 'build:app')
run('npx', 'electron-builder', '--mac', '--config', 'electron-builder.config.js')
run('codesign', '--verify', '--deep', '--strict', APP)
run('node', 'scripts/package/inspect.js', APP)
// Only a run shows that the signature and the entitlements let the app load its native code and wasm.
tryCommand(resolve(APP, 'Contents/MacOS/Crosscheck'), '--command', '--')
