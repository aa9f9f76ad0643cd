import type { SgNode } from '@ast-grep/napi'
import {
  allOf,
  argumentsOf,
  calleeName,
  childOf,
  enclosing,
  fieldOf,
  hitAt,
  isKind,
  isSame,
  partsOf,
  receiverOf,
  spanOf,
  textOf,
} from './nodes'
import { argument, callsTo } from './python-calls'
import type { Rule } from './rule'

const STATISTICS = [
  'min',
  'max',
  'mean',
  'median',
  'std',
  'quantile',
  'percentile',
  'nanmin',
  'nanmax',
  'nanmean',
  'nanstd',
]
const SCALER = /scaler|\b(PCA|QuantileTransformer|PowerTransformer|KBinsDiscretizer)\(/i
/** A part of the series: the rows to learn from, or those up to some moment. */
const PART =
  /train|window|hist|lookback|recent|past|sample|\.(rolling|expanding|ewm|tail|head|resample|groupby)\(|\[[^\]:,]*[^\s\]:,[]:|\[:[^\],]/i
/** Code that describes a finished run, or weighs assets against each other, may see all of it. */
const NOT_A_SIGNAL =
  /plot|chart|draw|report|metric|stats|summary|sharpe|sortino|skew|kurt|loss|weight|error|resid|\br2|ss_?tot/i
/** Freqtrade hands these every candle of a backtest at once. */
const SEES_ALL_ROWS = /^populate_/

const functionOf = (node: SgNode) => enclosing(node, 'function_definition')
const functionName = (node: SgNode) => textOf(fieldOf(functionOf(node), 'name'))

/** The series that a call such as `x.mean()` or `np.mean(x)` reduces to one number. */
function reducedBy(call: SgNode): SgNode | undefined {
  if (/^(1|-1|.columns.)$/.test(textOf(argument(call, 'axis')))) return undefined
  const receiver = receiverOf(call)
  return /^(np|numpy)$/.test(textOf(receiver)) ? argumentsOf(call)[0] : receiver
}

/** What the last assignment to `name` before it, in its function, gives it. */
function assignedTo(name: SgNode | undefined, root: SgNode): string {
  if (!name) return ''
  const assigned = allOf(functionOf(name) ?? root, 'assignment').findLast(
    (assignment) => textOf(fieldOf(assignment, 'left')) === name.text() && spanOf(assignment).to <= spanOf(name).from,
  )
  return textOf(fieldOf(assigned, 'right'))
}

function isWholeSeries(series: SgNode, root: SgNode): boolean {
  const value = assignedTo(series, root)
  // A column that is computed by a window still has every row, but a variable may hold the window itself.
  const isCut = PART.test(series.text()) || (PART.test(value) && !/\.(mean|sum|std|min|max)\(\)/.test(value))
  const purpose = functionName(series) + textOf(fieldOf(enclosing(series, 'assignment'), 'left'))
  return (
    !isCut &&
    !NOT_A_SIGNAL.test(purpose) &&
    !/^(next|on_?(data|bar|tick)|handle_data|custom_\w+|confirm_\w+)$/i.test(functionName(series))
  )
}

/** `x - x.mean()`, `x / x.max()`, `x > x.quantile(0.9)`: each row is measured against all of them. */
function measuresRows(use: SgNode, series: SgNode): boolean {
  const operation = use.parent()
  if (!isKind(operation, 'binary_operator', 'comparison_operator')) return false
  const [left, right] = partsOf(operation)
  return !childOf(operation, '+', '*') && isSame(right, use) && textOf(left) === series.text()
}

/** The call, and the later uses of a variable that it is assigned to. */
function usesOf(call: SgNode, root: SgNode): SgNode[] {
  const name = isKind(call.parent(), 'assignment') ? textOf(fieldOf(call.parent(), 'left')) : ''
  if (!name) return [call]
  return allOf(functionOf(call) ?? root, 'identifier').filter(
    (use) => use.text() === name && spanOf(use).from > spanOf(call).to,
  )
}

function wholeStatistics(root: SgNode): SgNode[] {
  const isInStrategyColumn = (call: SgNode, series: SgNode) =>
    SEES_ALL_ROWS.test(functionName(call)) &&
    /^\w+\[["'][^\]]*\]$/.test(series.text()) &&
    isKind(fieldOf(enclosing(call, 'assignment'), 'left'), 'subscript')
  const calls = callsTo(root, ...STATISTICS).filter((call) => {
    const series = reducedBy(call)
    return (
      series !== undefined &&
      (isInStrategyColumn(call, series) || usesOf(call, root).some((use) => measuresRows(use, series))) &&
      isWholeSeries(series, root)
    )
  })
  // The three calls of a min-max formula are one mistake.
  const statementOf = (call?: SgNode) => call && enclosing(call, 'expression_statement', 'return_statement')?.id()
  return calls.filter(
    (call, index) => index === 0 || !statementOf(call) || statementOf(call) !== statementOf(calls[index - 1]),
  )
}

function wholeFits(root: SgNode): SgNode[] {
  return callsTo(root, 'fit', 'fit_transform', 'zscore', 'minmax_scale').filter((call) => {
    const [data] = argumentsOf(call)
    const receiver = receiverOf(call)
    const scales = calleeName(call).startsWith('fit')
      ? SCALER.test(textOf(receiver) + assignedTo(receiver, root))
      : // The `zscore` of an indicator library rolls; SciPy's does not.
        calleeName(call) === 'minmax_scale' || /(^|\.)stats$/.test(textOf(receiver))
    return scales && data !== undefined && isWholeSeries(data, root)
  })
}

export const WHOLE_SERIES_RULES: readonly Rule[] = [
  {
    id: 'lookahead-whole-series',
    tier: 'BLOCKER',
    certain: false,
    title: 'Lookahead: rows are measured against a statistic of the whole series',
    why: 'The statistic includes later rows, so each row knows something of prices that have not happened yet, and the backtest cannot be repeated live.',
    how: 'Take it over earlier rows alone, with `rolling(n)` or `expanding()`.',
    find: (root) => wholeStatistics(root).map(hitAt),
  },
  {
    id: 'lookahead-fitted-scaler',
    tier: 'BLOCKER',
    certain: false,
    title: 'Lookahead: a scaler is fitted on the whole series',
    why: 'Its range or mean comes from every row, later ones too, so the scaled values leak the future into the backtest.',
    how: 'Fit it on the training period alone and `transform` the rest, or scale by a rolling window.',
    find: (root) => wholeFits(root).map(hitAt),
  },
]
