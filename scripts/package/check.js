// `npm run check:package`: on any system, packs the Mac app around a stand-in for Electron, and inspects it.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Arch, build, Platform } from 'electron-builder'
import config from '../../electron-builder.config.js'
import { installForMac } from './mac-install.js'
import { writeStandInElectron } from './stand-in.js'

const folder = mkdtempSync(join(tmpdir(), 'crosscheck-mac-'))
try {
  installForMac(folder)
  // With a source file too, which must stay out of the app. Not with the icon, whose converter is a download.
  for (const path of ['package.json', 'out', 'electron/main.ts']) cpSync(path, join(folder, path), { recursive: true })
  const electronDist = join(folder, 'node_modules/electron/dist')
  writeStandInElectron(electronDist)
  await build({
    projectDir: folder,
    targets: Platform.MAC.createTarget('dir', Arch.arm64),
    // The stand-in cannot be signed.
    config: { ...config, electronDist, mac: { ...config.mac, identity: null, forceCodeSigning: false } },
  })
  const inspect = [join(import.meta.dirname, 'inspect.js'), 'dist/mac-arm64/Crosscheck.app']
  execFileSync('node', inspect, { cwd: folder, stdio: 'inherit' })
} finally {
  rmSync(folder, { recursive: true, force: true })
}
