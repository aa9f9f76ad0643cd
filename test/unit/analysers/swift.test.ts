import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { analyseWithAstGrep } from '../../../engine/analysers/ast-grep'
import { tierInProject } from '../../../engine/analysers/rule'
import { withTargets } from '../../../engine/intake/project'

const FILE = { path: 'App/A.swift', language: 'swift', domain: 'ios', kind: 'code', whole: true } as const
const tiersIn = async (text, more = {}) =>
  (await analyseWithAstGrep({ ...FILE, text, ...more })).matches.map(({ tier }) => tier)
const inFunction = (body) => `func f() {\n${body}\n}`

test.each([
  'let a = try! JSONDecoder().decode(A.self, from: data)',
  'let (_, response) = try await session.data(from: url)\nlet http = response as! HTTPURLResponse',
  'session.dataTask(with: url) { data, _, _ in\nuse(data!)\n}',
  'let all = try decoder.decode([A].self, from: data)\nlet kept = all.filter(isGood)\nuse(kept.first!)',
  'let age = Int(field.text ?? "")!',
  'let name = UserDefaults.standard.string(forKey: "name")!',
  'let id = json["id"] as! Int',
])('forcing outside data is a blocker: %s', async (body) =>
  expect(await tiersIn(inFunction(body))).toEqual(['BLOCKER']),
)

test.each([
  'use(laps.min()!)',
  'use(1 + Int(count)!)',
  'try! context.save()',
  'if !other.isEmpty { use(laps.first!) }',
  'if laps.isEmpty { use(laps.first!) }',
  'if !laps.isEmpty { log() }\nuse(laps.first!)',
  'if !laps.isEmpty || isForced { use(laps.first!) }',
  'if laps.isEmpty { log() }\nuse(laps.first!)',
  'use(laps.isEmpty ? laps.first! : 0)',
  'use(!laps.isEmpty ? 0 : laps.first!)',
])('forcing what can fail is a suggestion in a paste: %s', async (body) =>
  expect(await tiersIn(inFunction(body), { whole: false })).toEqual(['SUGGESTION']),
)

test.each([
  [inFunction('use(streams.first!)'), 'SUGGESTION', 'NIT'],
  [inFunction('use(Int(year)!)'), 'SUGGESTION', 'NIT'],
  [inFunction('try! context.save()'), 'SUGGESTION', 'NIT'],
  [inFunction('let id = json["id"] as! Int'), 'BLOCKER', 'BLOCKER'],
  ['final class Box: @unchecked Sendable { var isDone = false }', 'SUGGESTION', 'NIT'],
  ['let scale = UIScreen.main.scale', 'SUGGESTION', 'NIT'],
])('%j is a %s in a loose file and a %s in a project', async (text, loose, inProject) => {
  const { matches } = await analyseWithAstGrep({ ...FILE, text })
  expect(matches.map((match) => [match.tier, tierInProject(match)])).toEqual([[loose, inProject]])
})

test.each([
  'guard x == nil || x! > 1 else { return }',
  'let a = x != nil && x!.isReady',
  'let a = x == nil ? 0 : x!',
  'guard x != nil else { return }\nuse(x!)',
  'if x == nil { x = X() }\nuse(x!)',
  'if x == nil { log() } else { use(x!) }',
  'if laps.isEmpty { return }\nuse(laps.last!)',
  'if laps.count == 1, laps.first!.isBest { log() }',
  'laps.append(1)\nuse(laps.last!)',
  'let u: URL = .init(string: "https://example.com")!',
  'let address = "https://example.com"\nuse(URL(string: address)!)',
  'let url = Bundle.main.url(forResource: name, withExtension: "json")!\nlet data = try! Data(contentsOf: url)',
  '#if DEBUG\nuse(laps.first!)\n#endif',
])('forcing what is checked or built in is left, even in a paste: %s', async (body) =>
  expect(await tiersIn(inFunction(body), { whole: false })).toEqual([]),
)

test('a new or deprecated API is a suggestion in a paste, which no compiler has seen', async () => {
  expect(await tiersIn('NavigationView { A().glassEffect() }', { whole: false })).toEqual(['SUGGESTION', 'SUGGESTION'])
})

test('a singleton may be kept alive by its closures', async () => {
  const type = (member) => `class A {\n${member}\nfunc f() { kept = events.sink { _ in self.g() } }\n}`
  expect(await tiersIn(type('let name = ""'))).toEqual(['SUGGESTION'])
  expect(await tiersIn(type('static let shared = A()'))).toEqual([])
})

test('a value of unknown origin, or a renamed modifier, is raised in a paste alone', async () => {
  expect(await tiersIn('window!.show()\nA().foregroundColor(.red)')).toEqual([])
  expect(await tiersIn('window!.show()\nA().foregroundColor(.red)', { whole: false })).toEqual(['SUGGESTION', 'NIT'])
})

test('a subscription holds its owner only if it is kept', async () => {
  const owner = (code) => `class A {\nfunc f() async {\n${code}\ng()\n}\n}`
  expect(await tiersIn(owner('await ticks?.sink { self.g() }'))).toEqual([])
  expect(await tiersIn(owner('ticks.sink { self.g() }.store(in: &all)'))).toEqual(['SUGGESTION'])
  expect(await tiersIn(owner('kept = ticks.sink { self.g() }'))).toEqual(['SUGGESTION'])
})

test('code in the folder of another platform needs no iOS', async () =>
  expect(await tiersIn('A().glassEffect()', { path: 'App tvOS/A.swift', targets: { iOS: '17' } })).toEqual([]))

test('a class must keep its diffable data source', async () =>
  expect(await tiersIn('class A { var dataSource: SideDiffableDataSource! }')).toEqual([]))

test('tests and previews may crash', async () => {
  const code = 'use(laps.first!)'
  expect(await tiersIn(code, { path: 'AppTests/Images.swift' })).toEqual([])
  expect(await tiersIn(`import Testing\n${code}`)).toEqual([])
  expect(await tiersIn(`#Preview { ${code} }\nstruct P: PreviewProvider { var a: A { ${code} } }`)).toEqual([])
})

test.each([
  ['A().glassEffect()', { iOS: '17.0' }, ['SUGGESTION']],
  ['A().backport\n  .glassEffect().backport.buttonStyle(.glass)', { iOS: '17' }, []],
  ['A().transition(.opacity.animation(.linear(duration: 1)))', { iOS: '17' }, []],
  ['A().glassEffect()', undefined, ['SUGGESTION']],
  ['A().glassEffect()', { iOS: '26' }, []],
  ['A().glassEffect()', { iOS: '17', newestIOS: '26.0' }, []],
  ['A().glassEffect()', { iOS: '17', newestIOS: '18' }, ['SUGGESTION']],
  ['A().glassEffect()', {}, []],
  ['NavigationView { A() }', undefined, ['SUGGESTION']],
  ['A().navigationSubtitle("a")', { macOS: '14' }, []],
  ['import AppKit\nA().navigationSubtitle("a")', { iOS: '17' }, []],
  ['#if os(macOS) || os(tvOS)\nA().navigationSubtitle("a")\n#endif', { iOS: '17' }, []],
  ['#if os(iOS)\nA()\n#else\nA().navigationSubtitle("a")\n#endif', { iOS: '17' }, []],
  ['#if os(macOS)\nimport AppKit\n#else\nA().navigationSubtitle("a")\n#endif', { iOS: '17' }, ['SUGGESTION']],
  ['#if !os(visionOS) && BETA\nA().glassEffect()\n#endif', { iOS: '17' }, ['SUGGESTION']],
  ['NavigationView { A() }', { iOS: '15.4' }, []],
  ['NavigationView { A() }', { iOS: '16' }, ['SUGGESTION']],
  ['if #available(iOS 16, *) { NavigationView { A() } }', { iOS: '15' }, ['SUGGESTION']],
])('%j built for %j gives %j', async (text, targets, tiers) => expect(await tiersIn(text, { targets })).toEqual(tiers))

test('a file has the targets of its nearest manifest', async () => {
  const root = mkdtempSync(join(tmpdir(), 'targets-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  for (const [path, text] of [
    ['App/A.xcodeproj/project.pbxproj', 'IPHONEOS_DEPLOYMENT_TARGET = 26.0;\nIPHONEOS_DEPLOYMENT_TARGET = 17.2;'],
    ['Tuist/Project.swift', 'let project = Project.app()'],
    ['Tool/Package.swift', 'platforms: [.macOS(.v14)]'],
  ]) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  const files = ['App/A.swift', 'Tool/Sources/B.swift', 'Tuist/C.swift', 'D.swift'].map((path) => ({
    ...FILE,
    path,
    text: '',
  }))
  expect((await withTargets(root, files)).map(({ targets }) => targets)).toEqual([
    { iOS: '17.2', newestIOS: '26.0' },
    { macOS: '14' },
    {},
    undefined,
  ])
})

const loading = 'func load() async { items = await fetch() }'

test.each([
  ['class ListViewModel { func f() { kept = ticks.sink { self.g() } } }', 'SUGGESTION'],
  ['class ListViewModel { func f() { kept = ticks.sink { self.g() } }\nfunc end() { kept.cancel() } }', 'NIT'],
  ['class ListViewModel { func f() { kept = ticks.sink { self.g() } }\ndeinit { kept.cancel() } }', 'SUGGESTION'],
  [inFunction('if #available(watchOS 26, *) { row.glassEffect() }'), ''],
  [inFunction('use(note.userInfo!["session"] as! Session)'), 'NIT'],
  [inFunction('session.dataTask(with: url) { data, _, error in\nguard let data else { throw error! }\n}'), ''],
  ['struct Shop: App { @ObservedObject var state = AppState() }', ''],
  ['class SyncService { func f() { kept = ticks.sink { self.g() } } }', 'NIT'],
  ['class ListViewModel { func f() { kept = get().sink { end($0) } receiveValue: { self.a = $0 } } }', ''],
  ['class ListViewModel { func f() { kept = ticks.sink { decode(Reply.self, $0) } } }', ''],
  ['class Row: UITableViewCell { var delegate: RowDelegate? }', 'SUGGESTION'],
  ['class Zone { var delegate: ZoneDelegate? }', 'NIT'],
  ['class List: UIViewController { var dataSource: ListDataSource? }', ''],
  [`class A: ObservableObject {\n@Published var items = 0\n${loading}\n}`, 'SUGGESTION'],
  [`@Observable class A {\nvar items = 0\n${loading}\n}`, 'NIT'],
  [inFunction('use(parts.queryItems!)'), 'NIT'],
  [inFunction('use(parts.queryItems?.first!)'), 'BLOCKER'],
  [
    inFunction('let url = try values.decode(URL.self)\nuse(URLComponents(url: url, resolvingAgainstBaseURL: false)!)'),
    '',
  ],
  [inFunction('url = Bundle.main.url(forResource: name)!\nhtml = try! String(contentsOfFile: url.path)'), ''],
  [inFunction('let all = UIPasteboard.general.strings\nif all?.count ?? 0 > 0 { use(all![0]) }'), ''],
])('in a project, %j is %j', async (text, tier) => {
  expect((await analyseWithAstGrep({ ...FILE, text })).matches.map(tierInProject).join()).toBe(tier)
})
