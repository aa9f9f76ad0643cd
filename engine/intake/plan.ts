import { basename, resolve } from 'node:path'
import { CrosscheckError } from '../../shared/errors'
import type { ReviewRequest } from '../../shared/request'
import type { Plan, SourceFile } from '../../shared/source'
import { chooseReviewers } from '../prompts/roster'
import { domainOf } from './domain'
import { extensionOf, guessLanguage, isProseLanguage, languageOfPath, readsAsProse } from './language'
import { readTextFile, refuseIfTooLarge } from './read-file'

export async function planReview(request: ReviewRequest): Promise<Plan> {
  const { input } = request
  const files =
    input.kind === 'paste'
      ? [sourceFile(input.name, input.text, request)]
      : await Promise.all(
          [...new Set(input.paths)].map(async (path) => {
            const { text, mark } = await readTextFile(path)
            return { ...sourceFile(path, text, request), whole: true, disk: { path: resolve(path), mark } }
          }),
        )
  return {
    title: files.map(({ path }) => basename(path)).join(', '),
    mode: 'file',
    skipped: [],
    project: { root: null, rules: [], facts: [], reviewers: [] },
    files,
    agents: chooseReviewers(files, request),
  }
}

function sourceFile(name: string | undefined, text: string, request: ReviewRequest): SourceFile {
  const label = name ?? 'The paste'
  if (!text.trim()) throw new CrosscheckError('input', `${label} is empty. Give some code or text to review.`)
  if (text.includes('\0')) throw new CrosscheckError('input', `${label} is binary, not text. Give source code.`)
  refuseIfTooLarge(label, Buffer.byteLength(text))

  const language = (name && languageOfPath(name)) || guessLanguage(text)
  const isProse = language === 'text' ? readsAsProse(text) : isProseLanguage(language)
  const file = {
    path: name ?? `paste${extensionOf(language)}`,
    text,
    language,
    kind: isProse ? 'prose' : 'code',
  } as const
  return { ...file, domain: request.domain ?? domainOf(file, request.task) }
}
