import type { Tree } from '@lezer/common'
import { useEffect, useState } from 'react'
import type { SourceFile } from '../../shared/source'
import type { Diff } from './diff-lines'
import { languageOf } from './setup'

export interface Syntax {
  readonly old: Tree
  readonly new: Tree
}

const SLICE_MS = 8
const parsed = new WeakMap<Diff, Syntax>()

async function parse(diff: Diff, path: string, language: string, signal: AbortSignal): Promise<void> {
  const parser = (await languageOf(path, language)?.load())?.language.parser
  if (!parser) return
  const trees: Tree[] = []
  for (const text of [diff.oldText, diff.newText]) {
    const parsing = parser.startParse(text)
    let tree: Tree | null = null
    for (let until = performance.now() + SLICE_MS; !tree; tree = parsing.advance()) {
      if (performance.now() < until) continue
      await new Promise((resolve) => setTimeout(resolve))
      if (signal.aborted) return
      until = performance.now() + SLICE_MS
    }
    trees.push(tree)
  }
  const [old, current] = trees
  if (old && current) parsed.set(diff, { old, new: current })
}

/** Both sides' syntax, parsed in slices short enough to keep the page alive. Undefined until then, and for plain text. */
export function useSyntax(diff: Diff, { path, language }: Pick<SourceFile, 'path' | 'language'>): Syntax | undefined {
  const [, setDone] = useState<Diff | null>(null)
  useEffect(() => {
    if (parsed.has(diff)) return undefined
    const stop = new AbortController()
    void parse(diff, path, language, stop.signal).then(() => stop.signal.aborted || setDone(diff))
    return () => stop.abort()
  }, [diff, path, language])
  return parsed.get(diff)
}
