import { describe, expect, test } from 'vitest'
import { analyseWithAstGrep } from '../../../engine/analysers/ast-grep'

function rule(id, language, { finds, leaves }) {
  const rulesIn = async (text) =>
    (await analyseWithAstGrep({ path: 'sample', text, language, domain: 'trading' })).matches.map((match) => match.rule)
  describe(`${id} in ${language}`, () => {
    test.each(finds)('finds %s', async (text) => expect(await rulesIn(text)).toEqual([`ast-grep/${id}`]))
    test.each(leaves)('leaves %s', async (text) => expect(await rulesIn(text)).toEqual([]))
  })
}

rule('lookahead-shift', 'python', {
  finds: [
    's = c.shift(-1)',
    's = c.shift(periods=-n)',
    'd["s"] = c.pct_change(-5)',
    's = c.diff(-1)',
    's = np.roll(c, -1)',
    'target_weight = c.shift(-1)',
  ],
  leaves: [
    's = c.shift(1)',
    's = c.shift(n - 1)',
    'd["target"] = c.shift(-1) > c',
    'y = c.shift(-1)',
    'd.assign(label=c.shift(-1))',
    'c.shift(1, fill_value=-1)',
    'c.shift(-1, axis=1)',
  ],
})
rule('lookahead-centred-window', 'python', {
  finds: ['c.rolling(window=5, center=True).mean()', 'c.rolling(5, 1, True)'],
  leaves: ['c.rolling(5, center=False)', 'plot(center=True)'],
})
rule('lookahead-backfill', 'python', {
  finds: ['c.bfill()', 'c.fillna(method="bfill")', "c.reindex(i, method='backfill')", 'c.interpolate()'],
  leaves: ['c.ffill()', 'c.fillna(method="ffill")', 'c.fillna("bfill")', 'backfill(days)'],
})
rule('lookahead-asof-join', 'python', {
  finds: ['pd.merge_asof(a, b, direction="forward")', 'merge_asof(a, b, direction="nearest")'],
  leaves: ['pd.merge_asof(a, b)', 'pd.merge_asof(a, b, direction="backward")'],
})
rule('lookahead-shuffled-split', 'python', {
  finds: ['train_test_split(X, y)'],
  leaves: ['train_test_split(X, y, shuffle=False)'],
})
rule('float-equality', 'python', {
  finds: ['p == 0.1', '-1.5 != p', 'a - b == 0.0', 'w.sum() == 1.0', 'price == 100.0', 'float(a) + b == c'],
  leaves: ['std == 0.0', 'signal == 1.0', 'p <= 0.1', 'round(p, 2) == 0.1', 'a - b == 0', 'cash == 0.0'],
})
rule('fixed-utc-offset', 'python', {
  finds: ['timezone(timedelta(hours=-5))', 't.tz_convert("EST")'],
  leaves: ['ZoneInfo("America/New_York")', 'timezone(timedelta(hours=9))'],
})
const connects = (rest) => `def f():\n  c = sqlite3.connect(p)\n  ${rest}`
rule('unclosed-connection', 'python', {
  finds: [connects('return c.execute(q).fetchall()')],
  leaves: ['c.close()', 'return c', 'self.c = c'].map(connects),
})
rule('lock-not-released', 'python', {
  finds: ['def f():\n  lock.acquire()\n  g()\n  lock.release()'],
  leaves: ['def f():\n  lock.acquire()\n  try:\n    g()\n  finally:\n    lock.release()', 'def f():\n  lock.acquire()'],
})
rule('missing-await', 'python', {
  finds: [
    'async def f():\n  asyncio.sleep(1)',
    'async def f(): pass\nf()',
    'class A:\n  async def f(self): pass\n  async def g(self):\n    self.f()',
  ],
  leaves: [
    'async def f():\n  await f()',
    'async def f(): pass\nrun(f())\nother.f()',
    'class A:\n  async def print(self):\n    print()',
  ],
})
rule('range-past-end', 'python', {
  finds: ['for i in range(len(a) + 1):\n  t += a[i]', 'for i in range(1, len(a)):\n  t += a[i + 1]'],
  leaves: ['for i in range(len(a) + 1):\n  t += a[:i]', 'for i in range(len(a)):\n  if i + 1 < len(a): t += a[i + 1]'],
})

for (const language of ['typescript', 'javascript']) {
  rule('html-injection', language, {
    finds: [
      'e.innerHTML = t',
      'e.outerHTML += "<b>" + t',
      `e.innerHTML = \`<b>\${t}</b>\``,
      'e.insertAdjacentHTML("beforeend", t)',
      'document.write(t)',
      '$("a").html(t)',
    ],
    leaves: [
      'e.innerHTML = ""',
      'const h = "<b>"; e.innerHTML = h',
      'e.innerHTML = DOMPurify.sanitize(t)',
      `e.innerHTML = \`<b>\${escapeHtml(t)}</b>\``,
      'e.textContent = t',
      'file.write(t)',
    ],
  })
}
rule('function-from-text', 'tsx', { finds: ['new Function("a", t)'], leaves: ['new Function("return this")'] })
rule('unstable-key', 'tsx', { finds: ['<a key={Math.random()} />'], leaves: ['<a key={id} at={Date.now()} />'] })
rule('heavy-import', 'tsx', {
  finds: [
    'import _ from "lodash"',
    'import { map } from "lodash"',
    'import * as m from "moment"',
    "const _ = require('lodash')",
  ],
  leaves: ['import map from "lodash/map"', 'import { map } from "lodash-es"', 'import type { Moment } from "moment"'],
})
const effect = (body) => `useEffect(() => { ${body} }, [])`
const listen = 'window.addEventListener("resize", f);'
rule('listener-leak', 'tsx', {
  finds: [
    effect(listen),
    `React.useLayoutEffect(function () { ${listen} })`,
    'useEffect(() => addEventListener("a", f))',
    effect(`${listen} return () => window.removeEventListener("scroll", f)`),
    `class A { componentDidMount() { ${listen} } }`,
  ],
  leaves: [
    listen,
    effect(`${listen} return () => window.removeEventListener('resize', f)`),
    effect(`${listen} function stop() { window.removeEventListener("resize", f) } return stop`),
    `const stop = () => removeEventListener("resize", f); ${effect(`${listen} return () => stop()`)}`,
    effect('const c = new AbortController(); addEventListener("a", f, { signal: c.signal }); return () => c.abort()'),
    effect('const i = new Image(); i.addEventListener("load", f)'),
    `class A { componentDidMount() { ${listen} } componentWillUnmount() { removeEventListener("resize", f) } }`,
  ],
})
rule('interval-leak', 'tsx', {
  finds: [effect('setInterval(f, 1)'), effect('const t = window.setInterval(f, 1); return () => { done = true }')],
  leaves: [effect('const t = setInterval(f, 1); return () => clearInterval(t)')],
})
rule('subscription-leak', 'tsx', {
  finds: [effect('store.subscribe(f)'), effect('const s = new WebSocket(u)')],
  leaves: [
    'useEffect(() => store.subscribe(f))',
    effect('const off = s.subscribe(() => g()); return off'),
    effect('const s = new WebSocket(u); return () => s.close()'),
  ],
})
rule('listener-not-removable', 'tsx', {
  finds: ['removeEventListener("a", () => f())', 'e.removeEventListener("a", f.bind(this))'],
  leaves: ['removeEventListener("a", f)'],
})

rule('force-unwrap', 'swift', {
  finds: [
    'let a = b.first!',
    'let a = d[k]!.c',
    'let u = URL(string: "a/\\(b)")!',
    'if a != nil { f() } else { g(a!) }',
  ],
  leaves: [
    'let u = URL(string: "https://example.com")!',
    'let a = b != c && !d',
    'class A { @IBOutlet var l: UILabel! }',
    'if a != nil { f(a!) }',
  ],
})
rule('force-try', 'swift', {
  finds: ['let a = try! f()'],
  leaves: ['let a = try? f()', 'let r = try! NSRegularExpression(pattern: "a+")'],
})
rule('force-cast', 'swift', {
  finds: ['let a = b as! C'],
  leaves: ['let a = b as? C', 'let c = t.dequeueReusableCell(withIdentifier: "a") as! C'],
})
const model = (method) => `class M: ObservableObject {\n@Published var a = 0\n${method}\n}`
rule('missing-main-actor', 'swift', {
  finds: [
    model('func f() async { a = await g() }'),
    model('func f() { Task { self.a = await g() } }'),
    '@Observable class M {\nvar a = [1]\nfunc f() async { a.append(1) }\n}',
  ],
  leaves: [
    `@MainActor ${model('func f() async { a = 1 }')}`,
    ...[
      '@MainActor func f() async { a = 1 }',
      'func f() async { await MainActor.run { a = 1 } }',
      'func f() { Task { @MainActor in a = 1 } }',
      'func f() async -> Int { a }',
      'func f() { a = 1 }',
    ].map(model),
  ],
})
rule('observed-object-owned', 'swift', {
  finds: ['struct V { @ObservedObject var m = M() }', 'struct V { @ObservedObject var m: M = .init() }'],
  leaves: ['struct V { @ObservedObject var m: M }', 'struct V { @ObservedObject var m = M.shared }'],
})
const method = (body, type = 'class') => `${type} A {\nvar done: (() -> Void)?\nfunc f() { ${body} }\n}`
rule('strong-self', 'swift', {
  finds: [
    'kept = p.sink(receiveValue: { self.a = $0 })',
    't = Timer.scheduledTimer(withTimeInterval: 1, repeats: true) { [self] _ in g() }',
    'center.addObserver(forName: n, object: nil, queue: nil) { _ in self.g() }',
    'done = { self.g() }',
  ].map((body) => method(body)),
  leaves: [
    method('kept = p.sink { self.g() }', 'struct'),
    ...[
      'kept = p.sink { [weak self] _ in self?.g() }',
      'kept = p.sink { [unowned self] _ in self.g() }',
      'kept = p.sink { print($0) }',
      'a.map { self.g($0) }',
      'Timer.scheduledTimer(withTimeInterval: 1, repeats: false) { _ in self.g() }',
    ].map((body) => method(body)),
  ],
})
rule('strong-delegate', 'swift', {
  finds: ['class A { var delegate: ADelegate? }', 'class A { var delegate: (any ADelegate)? }'],
  leaves: ['class A { weak var delegate: ADelegate? }', 'protocol P { var delegate: ADelegate? { get } }'],
})
rule('unchecked-sendable', 'swift', {
  finds: ['class A: @unchecked Sendable { var a = 0 }', 'class A { var a = 0 }\nextension A: @unchecked Sendable {}'],
  leaves: [
    'class A: @unchecked Sendable { let a = 0 }',
    'class A: @unchecked Sendable {\nlet l = NSLock()\nvar a = 0\n}',
  ],
})
rule('deprecated-api', 'swift', {
  finds: [
    'NavigationView { A() }',
    'A().foregroundColor(.red)',
    'A().onChange(of: a) { new in f(new) }',
    'NavigationLink(destination: A(), isActive: $a) { B() }',
    'let w = 2 * UIScreen.main.bounds.width',
    'struct V { @Environment(\\.presentationMode) var mode }',
  ],
  leaves: [
    'l.cornerRadius = 2',
    'A().onChange(of: a) { old, new in f(new) }',
    'A().onChange(of: a) { f() }',
    'A().animation(.default, value: a)',
    'NavigationLink("a") { List(selection: $a) { B() } }',
    'if #available(iOS 16, *) { A() } else { NavigationView { A() } }',
    'let a = "NavigationView"',
  ],
})
rule('missing-availability', 'swift', {
  finds: [
    'A().glassEffect()',
    'A().buttonStyle(.glass)',
    'if #available(iOS 18, *) { ToolbarSpacer() }',
    'if #available(iOS 26, *) { A() } else { A().glassEffect() }',
  ],
  leaves: [
    'if #available(iOS 26.0, *) { A().glassEffect() }',
    '@available(iOS 26, *)\nstruct V { let s = LanguageModelSession() }',
    'func f() {\nguard #available(iOS 26, *) else { return }\nUIGlassEffect()\n}',
    'if #unavailable(iOS 26) { A() } else { A().glassEffect() }',
    'f(.glass)',
  ],
})
