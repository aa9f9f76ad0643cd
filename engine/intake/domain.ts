import type { Domain } from '../../shared/request'
import type { SourceFile } from '../../shared/source'

const LANGUAGE_DOMAINS: Readonly<Record<string, Domain>> = {
  swift: 'ios',
  'objective-c': 'ios',
  'objective-c++': 'ios',
  python: 'python',
  javascript: 'web',
  typescript: 'web',
  tsx: 'web',
  vue: 'web',
  svelte: 'web',
  astro: 'web',
  html: 'web',
  css: 'web',
  scss: 'web',
}

const SWIFT_SERVER = /^import (Vapor|Hummingbird|Fluent)\b/m

/** Terms that are rare outside the field. A shop also has orders and prices, so those do not count. */
const TRADING_TERMS =
  /\b(backtest\w*|sharpe|sortino|drawdown|slippage|ohlcv?|pnl|tickers?|portfolio|stop loss|take profit|candles?|vwap|bps|basis points|trading|trades|equity|broker\w*|rebalanc\w+|crossover|pct change|position siz\w+|market (?:hours|open|close)|yfinance|ccxt|backtrader|alpaca|nyse|nasdaq)\b/g
const VC_TERMS =
  /\b(arr|mrr|tam|cac|ltv|series [a-d]|pre seed|seed round|valuation|(?:pre|post) money|term sheet|runway|churn|founders?|investment|investors?|moat|gross margin)\b/g

/** Backtesters, brokers' and exchanges' clients, market data and indicators: importing one settles it. */
const TRADING_LIBRARIES =
  'freqtrade|backtrader|backtesting|zipline|vectorbt|jesse|lumibot|nautilus_trader|pyalgotrade|qlib|vnpy|hummingbot|AlgorithmImports|QuantConnect|ccxt|alpaca|alpaca_trade_api|ib_insync|ib_async|ibapi|binance|oandapyV20|MetaTrader5|kiteconnect|yfinance|talib|pandas_ta|quantstats|pyfolio|empyrical|technicalindicators|@alpacahq'
const TRADING_IMPORT = new RegExp(
  `(^[ \\t]*(from|import) +|\\b(from |require\\()["'])(${TRADING_LIBRARIES})(?![\\w-])`,
  'm',
)

function distinctTerms(text: string, terms: RegExp): number {
  const words = text.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]/g, ' ')
  return new Set(words.toLowerCase().match(terms)).size
}

export function domainOf({ text, language, kind }: Pick<SourceFile, 'text' | 'language' | 'kind'>, task = ''): Domain {
  const all = `${task}\n${text}`
  if (kind === 'prose') return distinctTerms(all, VC_TERMS) >= 3 ? 'vc' : 'general'
  if (language === 'swift' && SWIFT_SERVER.test(text)) return 'general'
  const byLanguage = LANGUAGE_DOMAINS[language] ?? 'general'
  const isInterface = byLanguage === 'ios' || (byLanguage === 'web' && !['javascript', 'typescript'].includes(language))
  return !isInterface && (TRADING_IMPORT.test(text) || distinctTerms(all, TRADING_TERMS) >= 2) ? 'trading' : byLanguage
}
