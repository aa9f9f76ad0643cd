import type { SgNode } from '@ast-grep/napi'
import { uniqBy } from 'es-toolkit'
import { type Grammar, LEAF, parseTree } from '../../workspace/syntax-tree'
import type { AnalyserOutput, Analysis, Defect, RuleMatch, Subject } from '../analysis'
import { IOS_RULES } from './ios'
import { IOS_API_RULES } from './ios-apis'
import { IOS_CYCLE_RULES } from './ios-cycles'
import { IOS_FORCED_RULES } from './ios-forced'
import { isKind, spanOf } from './nodes'
import { PYTHON_RULES } from './python'
import type { Rule } from './rule'
import { TRADING_RULES } from './trading'
import { WEB_RULES } from './web'
import { WEB_LEAK_RULES } from './web-leaks'

const WEB = [...WEB_RULES, ...WEB_LEAK_RULES]

/** `none` where Ruff or Biome has the better parser. */
const SUPPORT: Readonly<Record<Grammar, { parser: Analysis['parser']; rules: readonly Rule[] }>> = {
  swift: { parser: 'weak', rules: [...IOS_FORCED_RULES, ...IOS_RULES, ...IOS_CYCLE_RULES, ...IOS_API_RULES] },
  python: { parser: 'none', rules: PYTHON_RULES },
  TypeScript: { parser: 'none', rules: WEB },
  Tsx: { parser: 'none', rules: WEB },
  c: { parser: 'rough', rules: [] },
  cpp: { parser: 'rough', rules: [] },
  go: { parser: 'rough', rules: [] },
  java: { parser: 'rough', rules: [] },
  rust: { parser: 'rough', rules: [] },
}

export async function analyseWithAstGrep(subject: Subject): Promise<AnalyserOutput> {
  const tree = parseTree(subject.language, subject.text)
  if (!tree) return { matches: [], defects: [], parser: 'none' }
  const { parser, rules } = SUPPORT[tree.grammar]
  const trading = tree.grammar === 'python' && subject.domain === 'trading' ? TRADING_RULES : []
  return {
    matches: [...rules, ...trading]
      .flatMap((rule) => matchesOf(rule, tree.root, subject))
      .sort((a, b) => a.span.from - b.span.from),
    defects: parser === 'none' ? [] : syntaxDefects(tree.root),
    parser,
  }
}

function matchesOf({ id, find, ...advice }: Rule, root: SgNode, subject: Subject): RuleMatch[] {
  return uniqBy(find(root, subject), ({ span }) => `${span.from}-${span.to}`).map((hit) => ({
    ...advice,
    ...hit.advice,
    rule: `ast-grep/${id}`,
    span: hit.span,
    fix: hit.fix ?? null,
  }))
}

/** A missing `;`, `)` or `}` leaves no ERROR node: the parser makes up the token, with no width. */
function syntaxDefects(root: SgNode): Defect[] {
  return root
    .findAll({ rule: { any: [{ kind: 'ERROR' }, { all: [LEAF, { regex: '^$' }] }] } })
    .filter(
      (node) => isKind(node, 'ERROR') || (node.isLeaf() && node.parent() && !String(node.kind()).endsWith('_content')),
    )
    .map((node) => ({
      kind: 'syntax',
      message: isKind(node, 'ERROR') ? 'This code does not parse' : `Missing \`${node.kind()}\``,
      span: spanOf(node),
    }))
}
