import type { SgNode } from '@ast-grep/napi'
import {
  allOf,
  calleeName,
  childOf,
  enclosing,
  fieldOf,
  hitAt,
  isKind,
  partsOf,
  receiverOf,
  spanOf,
  textOf,
} from './nodes'
import { argument, callsTo, isOneOfStrings } from './python-calls'
import type { Hit, Rule } from './rule'
import { WHOLE_SERIES_RULES } from './trading-whole-series'

/** Names that say the future is what is meant: a value to predict, not one to decide on. */
const LABEL = /(?<![a-z])(targets?|labels?|outcomes?|y|(fwd|forward)_?(ret|rets|returns?))(?![a-z])/i
/** `target_weight` is a decision. */
const DECISION = /weight|position|signal|size|price|qty|shares|exposure/i
const MONEY = /price|cash|balance|cost|amount|total|pnl|equity|fee|notional|profit/i

function makesLabel(call: SgNode): boolean {
  const holder = enclosing(call, 'assignment', 'keyword_argument', 'pair', 'function_definition')
  const name = textOf(fieldOf(holder, 'left') ?? fieldOf(holder, 'name') ?? fieldOf(holder, 'key'))
  return LABEL.test(name) && !DECISION.test(name)
}

const isNegative = (node: SgNode | undefined) => /^\(*-(?!0\b)/.test(textOf(node))
const alongColumns = (call: SgNode) => /^(1|.columns.)$/.test(textOf(argument(call, 'axis')))

/** From the method's name on, so that a chain over many lines is marked where the mistake is. */
function hitAtMethod(call: SgNode): Hit {
  const name = fieldOf(fieldOf(call, 'function'), 'attribute') ?? call
  return { span: { from: spanOf(name).from, to: spanOf(call).to } }
}

function futureShifts(root: SgNode): SgNode[] {
  const shifts = callsTo(root, 'shift', 'tshift', 'diff', 'pct_change').filter(
    (call) => receiverOf(call) && isNegative(argument(call, 'periods', 0) ?? argument(call, 'n')),
  )
  const rolls = callsTo(root, 'roll').filter((call) => isNegative(argument(call, 'shift', 1)))
  return [...shifts, ...rolls].filter((call) => !alongColumns(call) && !makesLabel(call))
}

function fillsBackward(call: SgNode): boolean {
  const name = calleeName(call)
  if (name === 'bfill' || name === 'backfill') return receiverOf(call) !== undefined
  if (name === 'interpolate') return !isOneOfStrings(argument(call, 'method', 0), 'pad', 'ffill')
  if (name === 'fill_null') return isOneOfStrings(argument(call, 'strategy'), 'backward')
  return (
    ['fillna', 'reindex', 'reindex_like', 'asfreq', 'align'].includes(name) &&
    isOneOfStrings(argument(call, 'method', name === 'align' ? undefined : 1), 'bfill', 'backfill', 'nearest')
  )
}

function floatValue(node: SgNode): number | undefined {
  const literal = isKind(node, 'unary_operator') ? fieldOf(node, 'argument') : node
  return isKind(literal, 'float') ? Number(textOf(literal).replaceAll('_', '')) : undefined
}

const isRounded = (node: SgNode) => isKind(node, 'call') && ['round', 'approx', 'quantize'].includes(calleeName(node))

const isComputed = (node: SgNode) =>
  isKind(node, 'call')
    ? ['sum', 'cumsum', 'fsum'].includes(calleeName(node))
    : isKind(node, 'binary_operator', 'parenthesized_expression') && allOf(node, 'binary_operator').length > 0

/** A whole number is exact as a float, so `signal == 1.0` and a guard such as `spread == 0.0` are sound. */
function comparesFloats(side: SgNode, other: SgNode): boolean {
  if (isRounded(side) || isRounded(other)) return false
  const value = floatValue(side)
  if (value === undefined) {
    return (
      isComputed(side) &&
      !/Decimal/.test(side.text()) &&
      (allOf(side, 'float').length > 0 || callsTo(side, 'float').length > 0)
    )
  }
  return !Number.isInteger(value) || isComputed(other) || (value !== 0 && MONEY.test(other.text()))
}

function isExactFloatTest(comparison: SgNode): boolean {
  const [left, right, third] = partsOf(comparison)
  if (!left || !right || third || !childOf(comparison, '==', '!=')) return false
  return comparesFloats(left, right) || comparesFloats(right, left)
}

function fixesEasternOffset(call: SgNode): boolean {
  if (
    calleeName(call) === 'timezone' &&
    /^\(\s*(\w+\.)?timedelta\(hours\s*=\s*-[45]\)/.test(textOf(fieldOf(call, 'arguments')))
  )
    return true
  return isOneOfStrings(argument(call, 'tz', 0), 'EST', 'Etc/GMT+5', 'Etc/GMT+4')
}

export const TRADING_RULES: readonly Rule[] = [
  ...WHOLE_SERIES_RULES,
  {
    id: 'lookahead-shift',
    tier: 'BLOCKER',
    certain: false,
    title: 'Lookahead: a negative shift reads future rows',
    why: 'Each row gets a value from a later one. A signal built on it trades on what was not yet known, so the backtest overstates returns.',
    how: 'Use a positive period, so that each row sees only earlier ones. Keep future values for labels alone.',
    find: (root) => futureShifts(root).map(hitAtMethod),
  },
  {
    id: 'lookahead-centred-window',
    tier: 'BLOCKER',
    certain: false,
    title: 'Lookahead: a centred rolling window includes future rows',
    why: 'Half of a centred window lies after the row that it describes, so the indicator knows prices that have not happened yet.',
    how: 'Leave `center` at False, so that the window ends at the current row.',
    find: (root) =>
      allOf(root, 'call').flatMap((call) => {
        const center = /^rolling(_\w+)?$/.test(calleeName(call)) ? argument(call, 'center', 2) : undefined
        if (!center || !isKind(center, 'true') || makesLabel(call)) return []
        return [{ ...hitAtMethod(call), fix: [{ ...spanOf(center), insert: 'False' }] }]
      }),
  },
  {
    id: 'lookahead-backfill',
    tier: 'BLOCKER',
    certain: false,
    title: 'Lookahead: gaps are filled from later rows',
    why: 'Back-filling and interpolation put a later value into an earlier row, where a strategy can act on it before it existed.',
    how: 'Fill forward with `ffill()`, and drop the rows before the first known value.',
    find: (root) =>
      allOf(root, 'call')
        .filter((call) => fillsBackward(call) && !alongColumns(call))
        .map(hitAtMethod),
  },
  {
    id: 'lookahead-asof-join',
    tier: 'BLOCKER',
    certain: false,
    title: 'Lookahead: an as-of join matches later rows',
    why: 'A forward or nearest join can pair a moment with data published after it.',
    how: 'Join backward, which is the default, so that each row gets the latest data already known.',
    find: (root) =>
      callsTo(root, 'merge_asof', 'join_asof')
        .filter((call) =>
          isOneOfStrings(argument(call, 'direction') ?? argument(call, 'strategy'), 'forward', 'nearest'),
        )
        .filter((call) => !makesLabel(call))
        .map(hitAtMethod),
  },
  {
    id: 'lookahead-shuffled-split',
    tier: 'BLOCKER',
    certain: false,
    title: 'Lookahead: a shuffled split trains on the future',
    why: '`train_test_split` shuffles by default, so the model learns from days that come after those it is tested on.',
    how: 'Pass `shuffle=False`, or use `TimeSeriesSplit`.',
    find: (root) =>
      callsTo(root, 'train_test_split')
        .filter((call) => ['', 'True'].includes(textOf(argument(call, 'shuffle'))))
        .map(hitAt),
  },
  {
    id: 'float-equality',
    tier: 'SUGGESTION',
    certain: false,
    title: 'Floats are compared for exact equality',
    why: 'Floats carry rounding error, so amounts that are equal on paper can differ in the last digit and fail the test.',
    how: 'Keep money in `Decimal` or whole cents, or compare within a tolerance with `math.isclose`.',
    find: (root) => allOf(root, 'comparison_operator').filter(isExactFloatTest).map(hitAt),
  },
  {
    id: 'fixed-utc-offset',
    tier: 'SUGGESTION',
    certain: false,
    title: 'Exchange time is a fixed offset from UTC',
    why: 'New York changes its offset twice a year, so market hours are an hour out for months at a time.',
    how: 'Use `ZoneInfo("America/New_York")`.',
    find: (root) =>
      callsTo(root, 'timezone', 'ZoneInfo', 'tz_localize', 'tz_convert').filter(fixesEasternOffset).map(hitAt),
  },
]
