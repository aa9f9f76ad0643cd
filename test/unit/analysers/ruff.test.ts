import { expect, test } from 'vitest'
import { RUFF_RULES } from '../../../engine/analysers/ruff/rules'
import { applySplices } from '../../../shared/edit'
import { analyserForTests } from '../../support/analysers'

const analyse = analyserForTests()
const matchesOf = async (text, more = {}) => {
  const { matches, failures } = await analyse('a.py', text, more)
  expect(failures).toEqual([])
  return matches.filter(({ rule }) => rule.startsWith('ruff/'))
}

const SAMPLES = {
  SIM115: 'f = open(p)',
  E722: 'try: f()\nexcept: pass',
  S110: 'try: f()\nexcept Exception: pass',
  S112: 'for a in b:\n try: f()\n except Exception: continue',
  B012: 'def f():\n try: g()\n finally: return 1',
  B025: 'try: f()\nexcept OSError: g()\nexcept OSError: h()',
  B030: 'try: f()\nexcept A or B: g()',
  B016: 'raise "no"',
  PLW0133: 'ValueError("no")',
  F901: 'raise NotImplemented',
  B006: 'def f(a=[]):\n return a',
  RUF024: 'd = dict.fromkeys(k, [])',
  B023: 'for i in r: fs.append(lambda: i * i)',
  F632: 'b = a is "x"',
  F631: 'assert (a, "no")',
  F601: 'd = {1: 2, 1: 3}',
  F823: 'n = 0\ndef f():\n n += 1',
  PLW0177: 'b = a == np.nan',
  PLW2101: 'with threading.Lock(): f()',
  ASYNC210: 'async def f(): requests.get(u)',
  ASYNC212: 'async def f():\n c = httpx.Client()\n c.get(u)',
  ASYNC221: 'async def f(): subprocess.run(a)',
  ASYNC222: 'async def f(): os.wait()',
  ASYNC230: 'async def f():\n with open(p) as g: g.read()',
  ASYNC251: 'async def f(): time.sleep(1)',
  RUF006: 'asyncio.create_task(f())',
  S608: 'q = f"SELECT a FROM {table}"',
  S301: 'pickle.loads(b)',
  S302: 'marshal.loads(b)',
  S506: 'yaml.load(t)',
  S307: 'eval(t)',
  S102: 'exec(t)',
  S602: 'subprocess.run(c, shell=True)',
  S605: 'os.system(c)',
  S501: 'requests.get(u, verify=False)',
  RUF032: 'Decimal(0.1)',
  DTZ002: 'datetime.today()',
  DTZ003: 'datetime.utcnow()',
  DTZ004: 'datetime.utcfromtimestamp(t)',
  DTZ005: 'datetime.now()',
  DTZ006: 'datetime.fromtimestamp(t)',
}

test.each(Object.keys(RUFF_RULES))('%s matches once, in a paste without imports', async (code) => {
  const matches = await matchesOf(SAMPLES[code], { whole: false, domain: 'trading' })
  expect(matches.map(({ rule }) => rule)).toEqual([`ruff/${code}`])
  expect(matches[0].fix !== null).toBe(RUFF_RULES[code].fixable === true)
})

test.each([
  [`def f(name):\n  run(f"SELECT a FROM t WHERE n = '{name}'")`, [true]],
  [`def f(name: str):\n  run("SELECT a FROM t WHERE n = '" + name + "'")`, [true]],
  [`def f(name):\n  run("SELECT a FROM t WHERE n = '%s'" % name)`, [true]],
  [`def f(n: int):\n  run(f"SELECT a FROM t WHERE n = '{n}'")`, [false]],
  [`def f(n):\n  n = quote(n)\n  run(f"SELECT a FROM t WHERE n = '{n}'")`, [false]],
  ['def f(n):\n  run(f"SELECT a FROM {TABLE} WHERE n = ?", n)', []],
  ['def f(n):\n  marks = ",".join("?" * len(n))\n  run(f"SELECT a FROM t WHERE n IN ({marks})", n)', []],
  ['def f(k, a: dict[str, int] = {}):\n  a[k] = 1', [true]],
  ['def f(a=[]):\n  return len(a)\ndef g(a):\n  a.append(1)', [false]],
  ['def f(p):\n  g = open(p)\n  log()\n  try: g.read()\n  finally: g.close()', []],
  ['import os\nos.system("clear")\neval("1 + 1")', []],
  ['from datetime import datetime\ndatetime.now()', []],
])('is as certain as the code allows: %j', async (text, certain) => {
  expect((await matchesOf(text)).map((match) => match.certain)).toEqual(certain)
})

test('spans and fixes fit an indented fragment with emoji, tabs and CRLF', async () => {
  const text = '\tdef f(s="😀", a=[]):\r\n\t\ta.append(("😀", Decimal(0.1)))\r\n\treturn await f\r\n'
  const { matches, defects } = await analyse('paste.py', text, { whole: false })
  expect(matches.map(({ span }) => text.slice(span.from, span.to))).toEqual(['[]', '0.1'])
  expect(
    applySplices(
      text,
      matches.flatMap(({ fix }) => fix),
    ),
  ).toBe(
    '\tdef f(s="😀", a=None):\r\n\t\tif a is None:\r\n\t\t\ta = []\r\n\t\ta.append(("😀", Decimal("0.1")))\r\n\treturn await f\r\n',
  )
  expect(defects).toMatchObject([{ kind: 'undefined-name', message: 'Undefined name `Decimal`' }])
})

test('a syntax error is one finding in a file, and only a defect in a paste', async () => {
  const text = 'def f(:\n  pass\ndef g(:\n  pass\n'
  expect(await matchesOf(text)).toMatchObject([{ rule: 'ruff/syntax', tier: 'BLOCKER', certain: true }])
  const paste = await analyse('paste.py', text, { whole: false })
  expect(paste.matches).toEqual([])
  expect(paste.defects[0].kind).toBe('syntax')
})

test.each([
  'type A[T] = list[T]\nx = t"{A}"\nlazy import os\n',
  '{% if db %}\nimport db\n{% endif %}\n',
  '%matplotlib inline\n',
  '#!/usr/bin/python2\nprint "a"\n',
  '',
])('does not call %j broken', async (text) => expect(await matchesOf(text)).toEqual([]))
