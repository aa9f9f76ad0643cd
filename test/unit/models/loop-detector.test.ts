import { expect, test } from 'vitest'
import { LoopDetector } from '../../../models/loop-detector'

const loops = (text: string) => new LoopDetector().push(text)
const paragraph = Array.from({ length: 60 }, (_, n) => `word${n}`).join(' ')

test.each([
  ['one character', ' '.repeat(600)],
  ['a sentence, after other text', `${paragraph}${'This line is wrong. '.repeat(30)}`],
  ['a paragraph', paragraph.repeat(4)],
])('%s over and over is a loop', (_, text) => expect(loops(text)).toBe(true))

test.each([
  ['a ruler', '='.repeat(120)],
  ['a row of zeros', '0, '.repeat(64)],
  ['a passage quoted three times', paragraph.repeat(3)],
  ['similar lines', Array.from({ length: 300 }, (_, n) => `assert f(${n}) == 0\n`).join('')],
])('%s is not', (_, text) => expect(loops(text)).toBe(false))
