// `npm run package`: builds the disk image, and checks the app in it.
import { spawnSync } from 'node:child_process'

if (process.platform !== 'darwin' || process.arch !== 'arm64') {
  console.error(`The disk image can be built only on a Mac with Apple Silicon, with an arm64 Node.
This is ${process.platform} on ${process.arch}. "npm run check:package" checks here what would go into it.`)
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
