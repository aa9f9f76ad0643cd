import { expect, test } from 'vitest'
import { analyseWithBiome } from '../../../engine/analysers/biome/biome'
import { analyseWithRuff } from '../../../engine/analysers/ruff/ruff'

const LANGUAGES = { py: 'python', js: 'javascript', ts: 'typescript' }

function reported(ending, text, whole = true) {
  const analyse = ending === 'py' ? analyseWithRuff : analyseWithBiome
  return analyse({ path: `a.${ending}`, text, language: LANGUAGES[ending], domain: 'general', whole })
    .matches.filter(({ rule }) => /F821|noUndeclaredVariables/.test(rule))
    .map(({ span }) => text.slice(span.from, span.to))
}

test.each([
  ['py', 'def area(width, height):\n    return widht * height\n', 'widht'],
  ['py', 'import sys\n\nprint(json.dumps(sys.argv))\n', 'json'],
  ['py', 'import numpy as np\n\nscores = np.ones(3)\nprint(scores, score)\n', 'score'],
  ['js', 'export const twice = (amount) => amount + amout\n', 'amout'],
  ['js', 'function twice(amount) { return 2 * amonut }\n', 'amonut'],
  ['ts', 'import { render } from "a"\nrendar()\n', 'rendar'],
])('reports a name in a whole .%s file, and not in an excerpt: %j', (ending, text, name) => {
  expect(reported(ending, text)).toEqual([name])
  expect(reported(ending, text, false)).toEqual([])
})

test.each([
  ['py', 'from shapes import *\n\ndef f(width):\n    return widht\n'],
  ['py', 'total = cart.sum()\n'],
  ['py', 'import logging\n\nlogging.error(T("Disk full"))\n'],
  ['py', 'import os\nglobals().update(os.environ)\nprint(HOME)\n'],
  ['py', 'import os\n\ndef f(trade: "Trade"):\n    return _("done"), unicode(trade)\n'],
  ['py', 'import os\nenv = Environment()\nProgram(Glob("*.c"), ARGUMENTS)\n'],
  ['js', 'import a from "a"\nconst text = a()\ntest("a", () => expect(text).toBe(process.title))\n'],
  ['js', 'function draw(chart) { chart.draw(); chars.push(chart) }\n'],
  ['js', 'export const bootstrap5 = bootstrap.version > 4\n'],
  ['js', 'export const stripe = Stripe(BUILD_KEY)\n'],
  ['js', '/* global confog */\nexport const config = confog\n'],
  ['js', 'export const state = typeof stats === "undefined" ? 0 : stats\n'],
  ['ts', 'export const f = (item: Item) => items.push(item)\n'],
])('leaves a name that may come from elsewhere in .%s: %j', (ending, text) =>
  expect(reported(ending, text)).toEqual([]),
)
