import { posix } from 'node:path'
import { memoize } from 'es-toolkit'
import ignore from 'ignore'
import { readInside } from '../../platform/confine'
import { splitLines } from '../../shared/lines'
import { foldersDownTo, pathFromTop, topOf } from './folders'
import type { Matcher } from './globs'
import type { Contents } from './intake'
import { GENERATED, setAside, VENDORED } from './skip'

const FILE = '.gitattributes'
const REASONS = { generated: GENERATED, vendored: VENDORED }
const MARK = /\s([-!]?)linguist-(generated|vendored)(?:=(\w+))?(?=\s|$)/g

async function marksIn(root: string, folder: string) {
  const text = (await readInside(root, posix.join(folder, FILE)))?.text ?? ''
  return splitLines(text).flatMap((line) => {
    const pattern = /^\s*([^\s#!]\S*)/.exec(line)?.[1]
    // Unlike in an ignore file, a pattern that matches a folder says nothing of the files in it.
    const matcher = ignore({ allowRelativePaths: true, ignorecase: false }).add([pattern ?? '', '!*/'])
    return Array.from(line.matchAll(MARK), ([, sign, name, value]) => ({
      matches: (path: string) => matcher.ignores(posix.relative(folder, path)),
      reason: REASONS[name as keyof typeof REASONS],
      isSet: !sign && value !== 'false',
    }))
  })
}

/** Skips what the project marks `linguist-generated` or `linguist-vendored`. A change cannot so mark its own files. */
export async function withoutMarked<T extends Contents>(
  contents: T,
  root: string,
  prefix: string,
  includes: Matcher,
): Promise<T> {
  if (contents.files.some(({ path, change }) => change && posix.basename(path) === FILE)) return contents
  const marksOf = memoize((folder: string) => marksIn(topOf(root, prefix), folder))
  const reasons: (string | undefined)[] = []
  for (const file of contents.files) {
    const path = pathFromTop(file, prefix)
    const folders = foldersDownTo(path)
    const marks = posix.isAbsolute(path) ? [] : (await Promise.all(folders.map((folder) => marksOf(folder)))).flat()
    const last = new Map(marks.filter(({ matches }) => matches(path)).map(({ reason, isSet }) => [reason, isSet]))
    reasons.push(includes(file.realPath ?? file.path) ? undefined : [...last].find(([, isSet]) => isSet)?.[0])
  }
  return setAside(contents, reasons)
}
