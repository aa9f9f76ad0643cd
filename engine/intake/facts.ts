import { readdir } from 'node:fs/promises'
import { posix } from 'node:path'
import { memoize, uniq } from 'es-toolkit'
import { z } from 'zod'
import { pathInside, readInside } from '../../platform/confine'
import type { SourceFile } from '../../shared/source'

/** The project file of a large app runs to several megabytes. */
const MAX_MANIFEST_BYTES = 16 * 1024 * 1024
const XCODE = '*.xcodeproj'

type Finder = (text: string) => string | undefined

/** Targets may differ, and the code has to run on the oldest. */
const lowest =
  (pattern: RegExp): Finder =>
  (text) =>
    [...text.matchAll(pattern)]
      .map(([, version = '']) => version.replaceAll('_', '.').trim())
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))[0]

const Needs = z.object({ react: z.string().optional() }).optional()
const Manifest = z.object({ dependencies: Needs, peerDependencies: Needs, devDependencies: Needs })

const reactVersion: Finder = (text) => {
  try {
    const { dependencies, peerDependencies, devDependencies } = Manifest.parse(JSON.parse(text))
    return [dependencies, peerDependencies, devDependencies]
      .map((needs) => needs?.react)
      .find((range) => range && /^[~^<>= ]*\d[\w.~^<>=|* -]{0,60}$/.test(range))
  } catch {
    return undefined
  }
}

const pythonRequires = lowest(/^[ \t]*python_requires *= *["']?([~<>=!]=? ?\d[\d.*~<>=!, ]{0,40}(?<=[\d*]))/gm)

/** Within a folder, the first file that gives a value wins. */
const FACTS: Readonly<Record<string, readonly (readonly [file: string, find: Finder])[]>> = {
  'iOS deployment target': [
    [XCODE, lowest(/\bIPHONEOS_DEPLOYMENT_TARGET = "?(\d[\d.]{0,8})/g)],
    ['Package.swift', lowest(/^(?![ \t]*\/\/).{0,200}?\.iOS\( ?(?:\.v|")(\d[\d._]{0,8})/gm)],
    ['Podfile', lowest(/^[ \t]*platform :ios, *["'](\d[\d.]{0,8})/gm)],
  ],
  'macOS deployment target': [
    [XCODE, lowest(/\bMACOSX_DEPLOYMENT_TARGET = "?(\d[\d.]{0,8})/g)],
    ['Package.swift', lowest(/^(?![ \t]*\/\/).{0,200}?\.macOS\( ?(?:\.v|")(\d[\d._]{0,8})/gm)],
    ['Podfile', lowest(/^[ \t]*platform :(?:osx|macos), *["'](\d[\d.]{0,8})/gm)],
  ],
  'Swift version': [
    [XCODE, lowest(/\bSWIFT_VERSION = "?(\d[\d.]{0,8})/g)],
    ['Package.swift', lowest(/swiftLanguage(?:Modes|Versions): *\[ ?\.v(\d[\d_]{0,8})/g)],
    ['Package.swift', lowest(/swift-tools-version: *(\d[\d.]{0,8})/g)],
    ['Podfile', lowest(/SWIFT_VERSION["']\] *= *["'](\d[\d.]{0,8})/g)],
    ['.swift-version', lowest(/^(\d[\d.]{0,8})/gm)],
  ],
  'Python version': [
    ['pyproject.toml', lowest(/^(?:requires-)?python *= *["']([\d.*~^<>=!, ]{1,40})["']/gm)],
    ['setup.cfg', pythonRequires],
    ['setup.py', pythonRequires],
    ['.python-version', lowest(/^(\d[\d.]{0,8})/gm)],
    ['Pipfile', lowest(/^python_version *= *["'](\d[\d.]{0,8})/gm)],
    ['.tool-versions', lowest(/^python +(\d[\d.]{0,8})/gm)],
  ],
  'Go version': [['go.mod', lowest(/^go +(\d[\d.]{0,8})/gm)]],
  'React version': [['package.json', reactVersion]],
}

interface Fact {
  readonly value: string
  readonly sentence: string
}

/** The folder's own facts, by subject. */
async function factsIn(root: string, folder: string): Promise<Map<string, Fact>> {
  const place = await pathInside(root, folder)
  const names = place ? (await readdir(place).catch((): string[] => [])).sort() : []
  const xcode = names.find((name) => name.endsWith('.xcodeproj') && name !== 'Pods.xcodeproj')
  const facts = new Map<string, Fact>()
  for (const [subject, sources] of Object.entries(FACTS)) {
    for (const [file, find] of sources) {
      if (file === XCODE ? !xcode : !names.includes(file)) continue
      const source = posix.join(folder, file === XCODE ? `${xcode}/project.pbxproj` : file)
      const value = find((await readInside(root, source, MAX_MANIFEST_BYTES))?.text ?? '')
      if (!value) continue
      facts.set(subject, { value, sentence: `The ${subject}${folder && ` under ${folder}/`} is ${value} (${source}).` })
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
  return async (chain) => {
    for (const folder of chain.toReversed()) {
      const facts = await read(folder)
      const [iOS, macOS] = ['iOS', 'macOS'].map((system) => facts.get(`${system} deployment target`)?.value)
      if (iOS || macOS) return { ...(iOS && { iOS }), ...(macOS && { macOS }) }
    }
    return undefined
  }
}
