import { posix } from 'node:path'
import { memoize, uniq } from 'es-toolkit'
import { z } from 'zod'
import { namesInside, readInside } from '../../platform/confine'
import type { SourceFile } from '../../shared/source'

/** The project file of a large app runs to several megabytes. */
const MAX_MANIFEST_BYTES = 16 * 1024 * 1024
const XCODE = '*.xcodeproj'
/** Xcode, SwiftPM, Tuist and XcodeGen. */
const APPLE_PROJECT = /\.(xcodeproj|xcworkspace)$|^((Package|Project)\.swift|project\.yml)$/

/** Every value that a manifest gives, oldest first. */
type Finder = (text: string) => string[]

const versions =
  (pattern: RegExp): Finder =>
  (text) =>
    uniq([...text.matchAll(pattern)].map(([, version = '']) => version.replaceAll('_', '.').trim())).sort((a, b) =>
      a.localeCompare(b, 'en', { numeric: true }),
    )

const Needs = z.object({ react: z.string().optional() }).optional()
const Manifest = z.object({ dependencies: Needs, peerDependencies: Needs, devDependencies: Needs })

const reactVersion: Finder = (text) => {
  try {
    const { dependencies, peerDependencies, devDependencies } = Manifest.parse(JSON.parse(text))
    return [dependencies, peerDependencies, devDependencies]
      .flatMap((needs) => needs?.react ?? [])
      .filter((range) => /^[~^<>= ]*\d[\w.~^<>=|* -]{0,60}$/.test(range))
      .slice(0, 1)
  } catch {
    return []
  }
}

const pythonRequires = versions(/^[ \t]*python_requires *= *["']?([~<>=!]=? ?\d[\d.*~<>=!, ]{0,40}(?<=[\d*]))/gm)

/** Within a folder, the first file that gives a value wins. */
const FACTS: Readonly<Record<string, readonly (readonly [file: string, find: Finder])[]>> = {
  'iOS deployment target': [
    [XCODE, versions(/\bIPHONEOS_DEPLOYMENT_TARGET = "?(\d[\d.]{0,8})/g)],
    ['Package.swift', versions(/^(?![ \t]*\/\/).{0,200}?\.iOS\( ?(?:\.v|")(\d[\d._]{0,8})/gm)],
    ['Podfile', versions(/^[ \t]*platform :ios, *["'](\d[\d.]{0,8})/gm)],
  ],
  'macOS deployment target': [
    [XCODE, versions(/\bMACOSX_DEPLOYMENT_TARGET = "?(\d[\d.]{0,8})/g)],
    ['Package.swift', versions(/^(?![ \t]*\/\/).{0,200}?\.macOS\( ?(?:\.v|")(\d[\d._]{0,8})/gm)],
    ['Podfile', versions(/^[ \t]*platform :(?:osx|macos), *["'](\d[\d.]{0,8})/gm)],
  ],
  'Swift version': [
    [XCODE, versions(/\bSWIFT_VERSION = "?(\d[\d.]{0,8})/g)],
    ['Package.swift', versions(/swiftLanguage(?:Modes|Versions): *\[ ?\.v(\d[\d_]{0,8})/g)],
    ['Package.swift', versions(/swift-tools-version: *(\d[\d.]{0,8})/g)],
    ['Podfile', versions(/SWIFT_VERSION["']\] *= *["'](\d[\d.]{0,8})/g)],
    ['.swift-version', versions(/^(\d[\d.]{0,8})/gm)],
  ],
  'Python version': [
    ['pyproject.toml', versions(/^(?:requires-)?python *= *["']([\d.*~^<>=!, ]{1,40})["']/gm)],
    ['setup.cfg', pythonRequires],
    ['setup.py', pythonRequires],
    ['.python-version', versions(/^(\d[\d.]{0,8})/gm)],
    ['Pipfile', versions(/^python_version *= *["'](\d[\d.]{0,8})/gm)],
    ['.tool-versions', versions(/^python +(\d[\d.]{0,8})/gm)],
  ],
  'Go version': [['go.mod', versions(/^go +(\d[\d.]{0,8})/gm)]],
  'React version': [['package.json', reactVersion]],
}

interface Fact {
  /** Targets may differ, and shared code has to run on the oldest. */
  readonly value: string
  readonly newest?: string
  readonly sentence: string
}

/** The folder's own facts, by subject. */
async function factsIn(root: string, folder: string): Promise<Map<string, Fact>> {
  const names = await namesInside(root, folder)
  const xcode = names.find((name) => name.endsWith('.xcodeproj') && name !== 'Pods.xcodeproj')
  const facts = new Map<string, Fact>()
  for (const [subject, sources] of Object.entries(FACTS)) {
    for (const [file, find] of sources) {
      if (file === XCODE ? !xcode : !names.includes(file)) continue
      const source = posix.join(folder, file === XCODE ? `${xcode}/project.pbxproj` : file)
      const [value, ...newer] = find((await readInside(root, source, MAX_MANIFEST_BYTES))?.text ?? '')
      if (!value) continue
      const sentence = `The ${subject}${folder && ` under ${folder}/`} is ${value} (${source}).`
      facts.set(subject, { value, newest: newer.at(-1), sentence })
      break
    }
  }
  return facts
}

/** Each chain holds the folders from the root down to a reviewed file. The nearest manifest speaks for that file. */
export async function readFacts(root: string, chains: readonly (readonly string[])[]): Promise<string[]> {
  const read = memoize((folder: string) => factsIn(root, folder))
  const nearest: Fact[] = []
  for (const chain of chains) {
    const found = await Promise.all(chain.map((folder) => read(folder)))
    nearest.push(...new Map(found.flatMap((facts) => [...facts])).values())
  }
  return uniq(nearest.map(({ sentence }) => sentence))
}

/** Gives the deployment targets for a chain of folders. They come from one manifest, as a package may leave iOS out. */
export function targetsReader(root: string): (chain: readonly string[]) => Promise<SourceFile['targets']> {
  const read = memoize((folder: string) => factsIn(root, folder))
  const isProject = memoize(async (folder: string) =>
    (await namesInside(root, folder)).some((name) => APPLE_PROJECT.test(name)),
  )
  return async (chain) => {
    for (const folder of chain.toReversed()) {
      const facts = await read(folder)
      const [iOS, macOS] = ['iOS', 'macOS'].map((system) => facts.get(`${system} deployment target`)?.value)
      const newestIOS = facts.get('iOS deployment target')?.newest
      if (iOS || macOS) return { ...(iOS && { iOS }), ...(newestIOS && { newestIOS }), ...(macOS && { macOS }) }
    }
    return (await Promise.all(chain.map((folder) => isProject(folder)))).includes(true) ? {} : undefined
  }
}
