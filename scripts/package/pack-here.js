// `pack-here.js FOLDER` packs the built app by the Mac app's rules, but with this system's native code, for its test.
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { Arch, build, Platform } from 'electron-builder'
import { globbySync } from 'globby'
import config from '../../electron-builder.config.js'
import { writeStandInElectron } from './stand-in.js'

const [folder = ''] = process.argv.slice(2)
const electronDist = join(folder, 'electron')
writeStandInElectron(electronDist)

const OTHER_PLATFORMS = /\/(prebuilds|vendor)\//
await build({
  targets: Platform.current().createTarget('dir', process.arch === 'arm64' ? Arch.arm64 : Arch.x64),
  config: {
    ...config,
    files: [
      ...config.files.filter((pattern) => !OTHER_PLATFORMS.test(pattern)),
      // Hundreds of megabytes that no test needs.
      '!node_modules/@node-llama-cpp/*-{cuda,cuda-ext,vulkan}/**',
    ],
    directories: { output: join(folder, 'dist') },
    // Only the archive is kept, so there is nothing to fuse or sign.
    electronDist,
    electronFuses: null,
    extraResources: null,
    mac: { identity: null },
  },
})
const [built = ''] = globbySync('dist/**/app.asar', { cwd: folder, absolute: true, deep: 5 })
for (const end of ['', '.unpacked']) renameSync(built + end, join(folder, `app.asar${end}`))
