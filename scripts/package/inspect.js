// `inspect.js APP`, in the folder that the app was packed from: fails unless the app has all that it loads, and no more.
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { listPackage } from '@electron/asar'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { globbySync } from 'globby'
import plist from 'plist'
import { CHILDREN } from '../children.js'
import { unbundledPackages } from '../unbundled.js'

const [app = ''] = process.argv.slice(2)
const resources = join(app, 'Contents/Resources')
const unpacked = join(resources, 'app.asar.unpacked')

const CHILD_SCRIPTS = Object.keys(CHILDREN).map((name) => `${name}.cjs`)

const MAC_ARM64 = /^cffaedfe0c000001/ // Mach-O for arm64
const FOREIGN = /^(7f454c46|4d5a..00|c[ef]faedfe|cafebabe)/ // ELF, PE, any other Mach-O, or a universal one

/** All that a package may lose on its way into the app. Loading it would not miss a file that it reads only later. */
const NEVER_READ = [
  '**/*.{d.ts,d.cts,d.mts,md,markdown,map,cc,lock,bare}',
  '**/{test,example}/**',
  '**/@ast-grep/lang-*/src/**',
  '**/node-llama-cpp/llama/gitRelease.bundle',
  '**/sandbox-runtime/vendor/{seccomp,srt-win}/**',
  '**/prebuilds/!(prebuild-macOS-ARM64|darwin-arm64)/**',
]

/** electron-builder may move a nested package up. @param {string} path */
const fromPackage = (path) => path.split('node_modules/').at(-1)

/** @param {string} path */
const magicOf = (path) => readFileSync(path).toString('hex', 0, 8)

function* fileProblems() {
  const listed = listPackage(join(resources, 'app.asar'), { isPack: false }).map((path) => path.slice(1))
  for (const path of listed) {
    if (!/^(package\.json|out|(node_modules|out\/(main|preload|renderer))(\/.*)?)$/.test(path))
      yield `${path} is not needed`
  }
  for (const path of globbySync(['out/{main,preload,renderer}/**', '!**/licences.json'])) {
    if (!listed.includes(path)) yield `${path} is missing`
  }
  const onDisk = globbySync('node_modules/**', { cwd: unpacked, dot: true })
  for (const path of onDisk) {
    const magic = magicOf(join(unpacked, path))
    // Builds for the Bare runtime, iOS's among them, can be arm64 Mach-O too.
    if (path.endsWith('.bare') || (FOREIGN.test(magic) && !MAC_ARM64.test(magic)))
      yield `${path} is for another platform`
  }
  const present = new Set(onDisk.map(fromPackage))
  const packages = unbundledPackages().map((folder) => `${folder}/**`)
  for (const path of globbySync(packages, { ignore: NEVER_READ })) {
    if (!present.has(fromPackage(path))) yield `${path} is missing, or is not unpacked`
  }
  for (const path of [
    'app.asar.unpacked/out/main/NOTICES.txt',
    'licences/LICENSE',
    'licences/LICENSES.chromium.html',
  ]) {
    if (!existsSync(join(resources, path))) yield `${path} is missing`
  }
}

/** @param {string} folder @param {string[]} modules */
function* loadProblems(folder, modules) {
  const args = [join(import.meta.dirname, 'load-as-mac.js'), folder, ...modules]
  const { status, stderr } = spawnSync('node', args, { encoding: 'utf8' })
  if (status !== 0) yield `A module cannot be loaded from the disk: ${stderr.match(/^\w*Error.*/m)?.[0] ?? stderr}`
}

/** A bundle and every chunk that it can come to. @param {string} name @param {Set<string>} found */
function chunksFrom(name, found = new Set()) {
  if (found.has(name)) return found
  found.add(name)
  for (const [, chunk = ''] of readFileSync(join('out/main', name), 'utf8').matchAll(/require\("\.\/(.+?)"\)/g))
    chunksFrom(chunk, found)
  return found
}

async function* settingProblems() {
  const info = JSON.parse(JSON.stringify(plist.parse(readFileSync(join(app, 'Contents/Info.plist'), 'utf8'))))
  /** @type {{ LSItemContentTypes?: string[], LSHandlerRank?: string }[]} */
  const documents = info.CFBundleDocumentTypes ?? []
  for (const type of ['public.folder', 'public.data']) {
    const rank = documents.find(({ LSItemContentTypes }) => LSItemContentTypes?.includes(type))?.LSHandlerRank
    if (rank !== 'Alternate') yield `Info.plist does not offer to open ${type}`
  }
  if (!info.ElectronAsarIntegrity?.['Resources/app.asar']?.hash) yield 'Info.plist has no hash of the archive'

  const wire = await getCurrentFuseWire(app)
  for (const [fuse, state] of /** @type {const} */ ([
    ['RunAsNode', '0'],
    ['EnableNodeOptionsEnvironmentVariable', '0'],
    ['EnableNodeCliInspectArguments', '0'],
    ['GrantFileProtocolExtraPrivileges', '0'],
    ['EnableEmbeddedAsarIntegrityValidation', '1'],
    ['OnlyLoadAppFromAsar', '1'],
  ])) {
    if (String.fromCharCode(Number(wire[FuseV1Options[fuse]])) !== state) yield `The fuse ${fuse} is not ${state}`
  }
}

// Outside the project, whose own node_modules would supply whatever the app lacks.
const scratch = mkdtempSync(join(tmpdir(), 'crosscheck-app-'))
try {
  cpSync(unpacked, scratch, { recursive: true })
  const dependencies = [
    ...Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
    '@node-llama-cpp/mac-arm64-metal',
  ]
  const childChunks = CHILD_SCRIPTS.flatMap((name) => [...chunksFrom(name)]).map((name) => `./out/main/${name}`)
  const problems = [...fileProblems(), ...loadProblems(scratch, [...dependencies, ...childChunks])]
  for await (const problem of settingProblems()) problems.push(problem)

  if (problems.length > 0) {
    console.error(`${app} is wrong:\n${problems.map((problem) => `  ${problem}`).join('\n')}`)
    process.exitCode = 1
  } else console.log(`${app} has all that it loads, for Apple Silicon alone.`)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
