import { createRequire } from 'node:module'
import type * as Detector from '@vscode/vscode-languagedetection'
import { maxBy, once, sumBy } from 'es-toolkit'
import { toLf } from '../../shared/lines'
import { languageOfLabel, languageOfShebang } from '../workspace/language'
import { parseTree } from '../workspace/syntax-tree'
import { MARKS } from './language-marks'

/** Enough to guess by. Cutting long lines bounds the time that a mark can take. */
const SAMPLE_LENGTH = 6000
const LINE_LENGTH = 200

/** A score adds up natural logarithms of odds. The detector's confidence counts for no less than this. */
const LEAST_CONFIDENCE = 0.004
const MARK = 2
const RARELY_PASTED = -2.5
/** For text of which a language's parser can read nothing. */
const UNPARSED = -3

/** A licence or a docstring can be most of an excerpt. */
const OPENS_WITH_COMMENT = /^\s*(\/\*|""")/

/** Loaded at first use, since most reviews are of files with names. */
const detector = once(async () => {
  const { ModelOperations }: typeof Detector = createRequire(import.meta.url)('@vscode/vscode-languagedetection')
  const model = new ModelOperations({ minContentSize: 1 })
  // Guesses that arrive together would each load the weights.
  await model.runModel(' ')
  return model
})

/** The detector's ids that mean another language, or none, to Linguist. JavaScript's dialects are told apart later. */
const DETECTOR_IDS: Readonly<Record<string, string>> = { ts: 'javascript', mm: 'objective-c', ml: 'ocaml' }

async function confidencesIn(sample: string): Promise<Map<string, number>> {
  const confidences = new Map<string, number>(Object.keys(MARKS).map((language) => [language, 0]))
  for (const { languageId, confidence } of await (await detector()).runModel(sample)) {
    const language = DETECTOR_IDS[languageId] ?? languageOfLabel(languageId)
    if (language) confidences.set(language, (confidences.get(language) ?? 0) + confidence)
  }
  return confidences
}

/** From 0 to 1, which is an error on every third line. An excerpt's loose ends count for little. */
function unparsedShare(language: string, sample: string): number {
  const root = parseTree(language, sample)?.root
  const errors = (root?.findAll({ rule: { kind: 'ERROR' } }) ?? []).map((error) => error.range().start.line)
  return Math.min(1, (3 * new Set(errors).size) / (sample.split('\n').length + 5))
}

const TYPE_SYNTAX = (
  'type_annotation type_arguments type_parameters interface_declaration type_alias_declaration enum_declaration ' +
  'as_expression satisfies_expression non_null_expression accessibility_modifier implements_clause'
).split(' ')
/** What is left of types in an excerpt that starts within a declaration. */
const LOOSE_TYPE = /^\s*(import|export) type |\w\?: \w|\w: (string|number|boolean)\b/m

function dialectOf(text: string): string {
  const rule = { any: TYPE_SYNTAX.map((kind) => ({ kind })) }
  if (!LOOSE_TYPE.test(text) && !parseTree('tsx', text)?.root.find({ rule })) return 'javascript'
  return /<\/[A-Za-z>]|\/>/.test(text) ? 'tsx' : 'typescript'
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object'
  } catch {
    return false
  }
}

/** Only in a child process. VS Code's detector, each language's marks and our parsers all have a say. */
export async function guessLanguage(text: string): Promise<string> {
  const declared = languageOfShebang(text)
  if (declared) return declared
  if (isJson(text)) return 'json'
  if (/^\s*<(!doctype html|html)\b/i.test(text) && !text.includes('<?php')) return 'html'
  const lines = toLf(text.replace(/^[\r\n]+/, '').slice(0, SAMPLE_LENGTH)).split('\n')
  const sample = `${lines.map((line) => line.slice(0, LINE_LENGTH).trimEnd()).join('\n')}\n`
  const marksOf = (language: string) => (MARKS as Record<string, readonly RegExp[]>)[language]
  const marked = (language: string) => sumBy(marksOf(language) ?? [], (mark) => (mark.test(sample) ? MARK : 0))
  const isProse = !OPENS_WITH_COMMENT.test(sample) && readsAsProse(sample)
  if (isProse && Object.keys(MARKS).every((language) => marked(language) <= MARK)) return 'markdown'

  const scores = Array.from(await confidencesIn(sample), ([language, confidence]) => ({
    language,
    score:
      Math.log(confidence + LEAST_CONFIDENCE) +
      (marksOf(language) ? marked(language) : RARELY_PASTED) +
      (isProse && language === 'markdown' ? MARK : 0),
  }))
  const likeliest = scores.toSorted((a, b) => b.score - a.score).slice(0, 4)
  const best = maxBy(likeliest, ({ language, score }) => score + UNPARSED * unparsedShare(language, sample))
  return best?.language === 'javascript' ? dialectOf(text) : (best?.language ?? 'text')
}

/** Three words in a row, or the full stop of a script that has no spaces. */
const SENTENCE = /\p{L}{2},? (?:\p{L}{2,},? ){2}|[。！？]$/u

/** Most of a prose text stands in sentences at the margin. */
export function readsAsProse(text: string): boolean {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() && !/^(#|\/\/|\|)/.test(line))
  const sentences = lines.filter((line) => /^\S/.test(line) && SENTENCE.test(line) && !/[{};:]$| = /.test(line))
  return sentences.join('').length > lines.join('').length * 0.6
}
