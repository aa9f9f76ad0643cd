import { expect } from 'vitest'
import { planReview } from '../../engine/pipeline/plan'
import { ReviewRequest } from '../../shared/request'
import { scratchFolder } from './command'

export const planPaste = (text, name, request = {}) =>
  planReview(ReviewRequest.parse({ input: { kind: 'paste', text, name }, ...request }))

export const planPaths = (cwd, paths, request = {}) =>
  planReview(ReviewRequest.parse({ input: { kind: 'paths', paths, cwd }, ...request }))

/** Saves the files in a scratch folder and plans a review that names each. */
export const planFiles = (files) => planPaths(scratchFolder(files), Object.keys(files))

export const refusal = (message) => ({ code: 'input', message: expect.stringMatching(message) })

export const planGit = (cwd, kind = 'local', request = {}) =>
  planReview(ReviewRequest.parse({ input: { kind: 'git', cwd, target: { kind } }, ...request }))
