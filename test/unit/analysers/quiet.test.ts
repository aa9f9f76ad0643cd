import { expect, test } from 'vitest'
import { checkAnalysis } from '../../../engine/analysers/gates'
import { tierInProject } from '../../../engine/analysers/rule'
import { analyserForTests } from '../../support/analysers'
import { crosscheck, scratchFolder } from '../../support/command'
import { repository } from '../engine/git/support'

const analyse = analyserForTests()
const tiersOf = async (path, text) => {
  const { matches, failures } = await analyse(path, text, { whole: false })
  expect(failures).toEqual([])
  return matches.map(({ tier }) => tier).join()
}

test.each([
  ['try:\n  db.commit()\nexcept Exception:\n  pass', 'SUGGESTION'],
  ['try:\n  db.commit()\nexcept Exception:\n  pass  # the next run retries', 'NIT'],
  ['try:\n  db.close()\nexcept Exception:\n  pass', 'NIT'],
  ['try:\n  f()\nexcept:\n  undo()\n  raise', ''],
  ['try:\n  f()\nexcept:\n  log()', 'NIT'],
  ['try:\n  f()\nexcept:\n  pass\ng()', 'SUGGESTION'],
  ['for t in ts:\n  def walk(n):\n    return n + t\n  walk(1)', ''],
  ['for t in ts:\n  def walk(n):\n    return n + t\n  later.append(walk)', 'SUGGESTION'],
  ['for t in ts:\n  async def go():\n    return t\n  jobs.append(go())', 'SUGGESTION'],
  ['for t in ts:\n  button.connect(lambda: show(t))', 'SUGGESTION'],
  ['for t in ts:\n  retry(lambda: show(t))', 'NIT'],
  ['def f(a=[]):\n  return len(a)', 'NIT'],
  ['def f(self, a=[]):\n  self.a = a', 'SUGGESTION'],
  ['def f(request):\n  return pickle.loads(request.body)\npickle.dumps(a)', 'BLOCKER'],
  ['def f(k):\n  return pickle.loads(cache[k])\npickle.dumps(a)', 'NIT'],
  ['SETUP = "import os"\nexec(SETUP)', ''],
  ['CODE = input()\nexec(CODE)', 'BLOCKER'],
  ['CODE = "print(" + input()\nexec(CODE)', 'BLOCKER'],
  ['for table in tables:\n  run(f"SELECT a FROM {table}")', 'NIT'],
  ['def f(model):\n  run(f"SELECT a FROM {model.table}")', 'NIT'],
  ['def f(sort):\n  run(f"SELECT a FROM t ORDER BY {sort}")', 'BLOCKER'],
  ['run(f"SELECT a FROM t WHERE id = {key}")', 'BLOCKER'],
  ['a = datetime.utcnow().isoformat()', 'NIT'],
  ['a = datetime.utcnow().timestamp()', 'SUGGESTION'],
  ['def f(db, key):\n  if not key:\n    key = "a"\n  db.run(f"DELETE FROM t WHERE id = {key}")', 'BLOCKER'],
  ['def run(command):\n  os.system(command)', 'NIT'],
  ['def run(name):\n  command = f"ls {name}"\n  os.system(command)', 'BLOCKER'],
  ['def run(request):\n  command = request.args["c"]\n  os.system(command)', 'BLOCKER'],
  ['if args.insecure:\n  requests.get(u, verify=False)', 'NIT'],
  ['a = open(p).read()', 'NIT'],
  ['dump(a, open(p, "w"))', 'SUGGESTION'],
])('Python: %j is %j', async (text, tier) => expect(await tiersOf('a.py', text)).toBe(tier))

test.each([
  ['a.map((b) => { const bar = <i />; return <p key={b}>{bar}</p> })', ''],
  ['a.map((b) => { const bar = <i />; return bar })', 'SUGGESTION'],
  ['new Promise(async (ok, no) => { try { ok(await f()) } catch (e) { no(e) } })', ''],
  ['new Promise(async (ok, no) => { await g(); try { ok(await f()) } catch (e) { no(e) } })', 'SUGGESTION'],
  ['function A({ id, load }) { useEffect(() => { load(id) }, [id]) }', 'NIT'],
  ['function A({ id, load }) { useEffect(() => { load(id) }, [load]) }', 'SUGGESTION'],
  ['function A({ a, unit }) { useMemo(() => f(a, unit), [a]) }', 'NIT'],
  ['function A({ seed }) { useMemo(() => f(seed), []) }', 'SUGGESTION'],
  ['function A() { const [n] = useState(0); useCallback(() => f(n), []) }', 'SUGGESTION'],
  ['function A() { const B = () => <b />; return <B /> }', 'NIT'],
  ['function A() { const B = () => <input />; return <B /> }', 'SUGGESTION'],
  ['<div onClick={f}><button onClick={f}>a</button></div>', 'NIT'],
  ['<div onClick={f}>a</div>', 'SUGGESTION'],
  ['<div onClick={onClick}>a</div>', 'NIT'],
  ['<div draggable onClick={f}>a</div>', 'NIT'],
  ['<img alt="" onClick={() => closeMenu()} />', 'NIT'],
  ['<img src={a} title="Close" />', 'NIT'],
  ['f({ a: 1, a: 1 })', 'NIT'],
  ['f({ a: 1, a: 2 })', 'SUGGESTION'],
  ['$.get(url, (data) => $("#a").html(data))', 'NIT'],
  ['$.get(url, (data) => $("#a").html(data.comment))', 'BLOCKER'],
  ['let html = "<b>" + a; node.innerHTML = html', 'BLOCKER'],
  ['function A() { useEffect(() => { const s = App.addEventListener("a", f); return () => s.remove() }, []) }', ''],
  ['node.innerHTML = svg.outerHTML', ''],
  ['<style dangerouslySetInnerHTML={{ __html: css }} />', 'NIT'],
  ['f([...(a || [])?.filter(g)])', ''],
  ['function A() { useEffect(() => { return addEventListener(window, "keyup", f) }, []) }', ''],
  ['function A() { useEffect(() => { return addEventListener("keyup", f) }, []) }', 'SUGGESTION'],
])('web: %j is %j', async (text, tier) => expect(await tiersOf('a.tsx', text)).toBe(tier))

test.each([
  'import { ref } from "vue"\nexport function useA(a) { useContext(); if (a) useB() }',
  'export function useA(a) { if (a) return useB("</p>") }',
  'const Break = { Before: () => { const make = () => 1; return { PrecededBy: () => make() } } }',
])('plain TypeScript is not taken for React: %j', async (text) => expect(await tiersOf('a.ts', text)).toBe(''))

test.each([
  ['node.innerHTML = labels[3]', 'NIT'],
  ['node.innerHTML = location.hash', 'BLOCKER'],
  ['const a = field.value\nnode.innerHTML = a', 'BLOCKER'],
  ['node.innerHTML = "<b>" + a', 'NIT'],
  ['node.innerHTML = "<b class=user>" + count', 'NIT'],
  ['node.innerHTML = "<b>" + comment.text', 'BLOCKER'],
  ['let html = "<ul>"\nhtml += "<li>" + user.name\nnode.innerHTML = html', 'BLOCKER'],
  ['const a = <p dangerouslySetInnerHTML={{ __html: t("help") }} />', 'NIT'],
  ['const a = <p dangerouslySetInnerHTML={{ __html: comment.body }} />', 'BLOCKER'],
  ['import { useEffect } from "react"\nfunction A({ seed }) { useEffect(() => { f(seed) }, []) }', 'NIT'],
  ['import { useEffect } from "react"\nfunction A({ postId }) { useEffect(() => { f(postId) }, []) }', 'NIT'],
  ['node.innerHTML = pagingHtml({ start: query.start, who: user.name })', 'NIT'],
  ['node.innerHTML = "<b>" + userData.likes + option.value', 'NIT'],
  [
    'function A({ f }) { const box = useRef(); useEffect(() => { box.current.addEventListener("click", f) }, [f]) }',
    'NIT',
  ],
  [
    'function A({ f }) { const box = useRef(); useEffect(() => { window.addEventListener("click", f) }, [f]) }',
    'SUGGESTION',
  ],
  ['{% autoescape true %}\nconst a = 1\n{% endautoescape %}', ''],
  ['eval("go(location.hash)")', ''],
  ['const a = <div className="mark" onClick={seek} />', 'NIT'],
  ['const a = <img src={icon} alt="Add" onClick={add} />', 'SUGGESTION'],
  ['const a = <img {...props} src={icon} />', 'NIT'],
  ['f({ init() { go() }, init() { go() } })', 'NIT'],
  ['function A() { useEffect(() => { const id = setInterval(() => done() && clearInterval(id)) }, []) }', ''],
  ['const a = <a href="/"> <img src={logo} /> </a>', 'SUGGESTION'],
  ['const a = <a href="/"><img src={logo} /> Home</a>', 'NIT'],
  ['const a = <p><img src={logo} /></p>', 'NIT'],
  ['eval(source)', 'NIT'],
  ['eval(location.hash)', 'BLOCKER'],
  ['new Function(source)', 'NIT'],
  ['new Function(req.body.formula)', 'BLOCKER'],
  ['$("#a").html($row)', ''],
  ['node.innerHTML = "<a href=" + page("user", row.user_id) + ">"', 'NIT'],
  ['node.innerHTML = "<b>" + params.searchParams.get("id")', 'BLOCKER'],
  ['const a = rows.map((_row, at) => <Skeleton width={at} />)', 'NIT'],
  ['const a = rows.map((_row, at) => <Row name={names[at]} />)', 'NIT'],
  ['const a = rows.map((row) => <li><input name={row} /></li>)', 'SUGGESTION'],
  ['const a = <li onClick={pick}>a</li>', 'SUGGESTION'],
  ['const a = <ul onKeyDown={move}><li onClick={pick}>a</li></ul>', 'NIT'],
  ['const a = <li onClick={() => navigator.clipboard.writeText(host)}>{host}</li>', 'NIT'],
])('in a project, %j is %j', async (text, tier) => {
  expect((await analyse('a.js', text)).matches.map(tierInProject).join()).toBe(tier)
})

test.each([
  ['def f(file):\n  try:\n    file.close()\n  except:\n    pass', 'NIT'],
  ['def f(db):\n  try:\n    db.commit()\n  except:\n    pass', 'NIT'],
  ['def f(signal):\n  try:\n    signal.send()\n  except Exception:\n    pass', 'NIT'],
  ['async def f(client):\n  try:\n    await client.send()\n  except Exception:\n    pass', 'NIT'],
  ['def f(self, a=[]):\n  self.a = a', 'NIT'],
  ['def f(a=[]):\n  a.append(1)', 'NIT'],
  ['def f(p):\n  a = open(p)\n  a.read()', 'NIT'],
  ['def f(p):\n  a = open(p, "w")\n  a.write("")\n  a.close()', 'NIT'],
  ['def f(p):\n  a = open(p, "w")\n  a.write("")', 'NIT'],
  ['import pickle\ndef f(cached):\n  return pickle.loads(cached)', 'NIT'],
  ['import pickle\ndef f(request):\n  return pickle.loads(request.body)', 'BLOCKER'],
  ['def f(db):\n  for key in db.ids:\n    db.run(f"DELETE FROM t WHERE id = {key}")', 'NIT'],
  ['def f(db, key):\n  db.run(f"DELETE FROM t WHERE id = {key}")', 'NIT'],
  ['def f(db, request):\n  db.run(f"DELETE FROM t WHERE id = {request.key}")', 'BLOCKER'],
  ['import os\ndef f(request):\n  os.system(f"ls {request.name}")', 'BLOCKER'],
  ['import os\ndef f(request):\n  print(request)\n  os.system(f"ls {os.getcwd()}")', 'NIT'],
  ['import os, sys\nos.system("ls " + sys.argv[1])', 'NIT'],
  ['import os\ndef f(url):\n  os.system(f"get \'{url}\'")', 'BLOCKER'],
  ['import os\ndef f(url):\n  os.system(\'get "%s"\' % url)', 'BLOCKER'],
  ['import os\ndef f(req):\n  a = ["ls"]\n  a.append(req.name)\n  os.system(" ".join(a))', 'BLOCKER'],
  ['def f(req):\n  a = pick(\n    1,  # )\n    req.body,\n  )\n  b = a.strip()\n  exec(b)', 'BLOCKER'],
  ['def f(path):\n  """Not for user input."""\n  exec(read(path, "input"))  # no request', 'NIT'],
  ['def f(g):\n  try:\n    g()\n  finally:\n    return 1', 'NIT'],
  ['from decimal import Decimal\na = Decimal(2.5)', ''],
  ['from decimal import Decimal\na = Decimal(0.1)', 'NIT'],
  ['def f(g):\n  try:\n    g()\n  except Exception as e:\n    print(e)\n  finally:\n    return 1', 'NIT'],
  ['import os\nlogger.debug(os.name)', 'NIT'],
  ['import os\njson.dumps(os.name)', 'BLOCKER'],
  ['import os\nwidth = os.name\nprint(widht)', 'BLOCKER'],
  ['import os, shlex\ndef f(req):\n  os.system("ls " + shlex.quote(req.name))', 'NIT'],
  ['import time\nasync def f():\n  time.sleep(1)', 'SUGGESTION'],
  ['import asyncio, time\nasync def f():\n  time.sleep(1)\nasyncio.run(f())', 'NIT'],
  ['import os\ndef f(req, a):\n  os.system(a)\n  a = req.body\n  os.system(a)', 'NIT,BLOCKER'],
  ['import os\ndef g(req):\n  a = req.body\ndef f(a):\n  os.system(a)', 'NIT'],
  ['eval(input())', 'BLOCKER'],
  ['def f(text):\n  code = compile(text, "", "eval")\n  return eval(code, {})', 'NIT'],
  ['def f(request):\n  code = compile(request.body, "", "eval")\n  return eval(code, {})', 'BLOCKER'],
  ['def f(db, key):\n  key = int(key)\n  db.run(f"DELETE FROM t WHERE id = {key}")', ''],
  ['def f(db, request):\n  by = "a" if request.new else "b"\n  db.run(f"SELECT a FROM t ORDER BY {by}")', ''],
  ['def f(db, request):\n  by = "a"\n  by += request.by\n  db.run(f"SELECT a FROM t ORDER BY {by}")', 'BLOCKER'],
  ['def f(cache, db):\n  try:\n    cache.save()\n  except:\n    pass', 'NIT'],
  ['def f(p, redirect):\n  a = open(p, "a")\n  redirect(a.fileno())', ''],
])('in a Python project, %j is %j', async (text, tier) => {
  expect((await analyse('a.py', text)).matches.map(tierInProject).join()).toBe(tier)
})

test('a rule that needs context keeps its tier in a paste and a loose file, and is a nit in a project', async () => {
  const input = 'def run(text):\n    return eval(text)\n'
  const cwd = scratchFolder({ 'a.py': input })
  const reportOf = async (path) =>
    (await crosscheck(['review', path, '--model', 'none', '--format', 'json'], { cwd, input })).stdout
  const reports = await Promise.all(['-', 'a.py', '.'].map(reportOf))
  const tiers = reports.map((json) =>
    JSON.parse(json)
      .findings.map(({ tier }) => tier)
      .join(),
  )
  expect(tiers).toEqual(['BLOCKER', 'BLOCKER', 'NIT'])
  expect(reports.map((json) => json.includes('only a nit unless a change touches it'))).toEqual([false, false, true])
})

test('a clean-up may be assigned after the effect has returned', async () => {
  const effect = (end) =>
    `useEffect(() => { let stop; ready().then(() => { const id = setInterval(f); stop = () => clearInterval(id) }); ${end} }, [])`
  expect(await tiersOf('a.js', effect('return () => stop?.()'))).toBe('')
  expect(await tiersOf('a.js', effect(''))).toBe('SUGGESTION')
})

test('an edit may not write unescaped HTML, even where that is only a nit', async () => {
  const version = async (text) => ({ text, analysis: await analyse('a.js', text) })
  const [before, after] = [await version('node.textContent = a'), await version('node.innerHTML = a')]
  expect(checkAnalysis(before, after)?.reason).toContain('html-injection')
})

test('a caught error may have a type that comes to `any`', async () => {
  const { matches, defects } = await analyse('a.ts', 'try { JSON.parse("") } catch (e: Error | unknown) { throw e }')
  expect([...matches, ...defects]).toEqual([])
})

test('a test meets no attacker, but its mistakes count', async () => {
  expect(await tiersOf('tests/test_a.py', 'pickle.loads(a)\nassert (a, "no")')).toBe('NIT,BLOCKER')
})

test('an edit may not swallow an error, even where that is only a nit', async () => {
  const version = async (text) => ({ text, analysis: await analyse('a.py', text) })
  const swallowing = await version('try:\n  print(1)\nexcept Exception:\n  pass  # harmless\n')
  expect(checkAnalysis(await version('print(1)\n'), swallowing)?.reason).toContain('ruff/S110')
})

test('on a line that a change adds, such a rule keeps its tier', async () => {
  const { root, write } = repository({})
  write({ 'find.py': 'def find(db, name):\n    return db.execute(f"SELECT * FROM users WHERE name = {name}")\n' })
  const { status } = await crosscheck(['review', '--local', '--model', 'none', '--fail-on', 'blocker'], { cwd: root })
  expect(status).toBe(1)
})

test('a file that a pasted diff adds is whole, so a name that it lacks is found', async () => {
  const input = '--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,2 @@\n+import os\n+print(json.dumps(os.name))\n'
  const { stdout, stderr } = await crosscheck(['review', '-', '--model', 'none'], { cwd: scratchFolder(), input })
  expect(stdout).toContain('BLOCKER `json` is not defined')
  expect(stderr).not.toContain('To ask about')
})
