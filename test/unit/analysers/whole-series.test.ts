import { expect, test } from 'vitest'
import { analyseWithAstGrep } from '../../../engine/analysers/ast-grep'
import { domainOf } from '../../../engine/intake/domain'

const rulesIn = async (text) =>
  (await analyseWithAstGrep({ path: 'a.py', text, language: 'python', domain: 'trading' })).matches.map(
    ({ rule }) => rule,
  )

test.each([
  ['whole-series', 'def scale(s):\n    return (s - s.min()) / (s.max() - s.min())'],
  ['whole-series', 'd["z"] = (d["gap"] - np.mean(d["gap"])) / np.std(d["gap"])'],
  ['whole-series', 'cut = d.volume.quantile(0.9)\nd["buy"] = d.volume > cut'],
  ['whole-series', 'def populate_indicators(self, d):\n    d["usual"] = d["volume"].mean()'],
  ['fitted-scaler', 's = MinMaxScaler()\nx = s.fit_transform(d.iloc[:, 2:])'],
  ['fitted-scaler', 'x = StandardScaler().fit(features)'],
  ['fitted-scaler', 'd["z"] = stats.zscore(d.close)'],
])('lookahead-%s finds %j', async (rule, text) => expect(await rulesIn(text)).toEqual([`ast-grep/lookahead-${rule}`]))

test.each([
  'z = (s - s.rolling(20).mean()) / s.expanding().std()',
  'w = s[i - 20:i]\nz = w - w.mean()',
  'z = s - s[:split].mean()',
  'z = d - d.mean(axis=1)',
  'band = s + np.std(s)',
  'sharpe = r.mean() / r.std()',
  'def plot(s):\n    show(s / s.max())',
  'def populate_indicators(self, d):\n    d["top"] = d[["open", "close"]].max(axis=1)',
  'a = scaler.fit_transform(x_train)\nb = scaler.transform(x_test)',
  'scaler.fit(x[:split])',
  'model.fit(x, y)',
  'z = ta.zscore(d.close, length=30)',
])('leaves %j', async (text) => expect(await rulesIn(text)).toEqual([]))

test.each([
  ['python', 'from freqtrade.strategy import IStrategy', 'trading'],
  ['python', 'import talib.abstract as ta', 'trading'],
  ['javascript', 'const client = require("ccxt")', 'trading'],
  ['python', 'import alpaca_eval', 'python'],
  ['python', 'from .backtesting_notes import a', 'python'],
  ['swift', 'import Vapor', 'general'],
])('the domain of %s with %j is %s', (language, text, domain) =>
  expect(domainOf({ text, language, kind: 'code' })).toBe(domain),
)
