import { generateKeyPairSync } from 'node:crypto'
import { expect, test } from 'vitest'
import { crosscheck } from '../../support/command'
import { planGit, planPaste } from '../../support/intake'
import { reviewWith, scriptedModel } from '../../support/scripted-model'
import { repository } from '../engine/git/support'

// Put together here, so that no scanner takes this file for a leak.
const TOKEN = ['ghp', 'Zk3vQ9mR7tLw2XcB8nHy5JdF4sPa6GeU1oVi'].join('_')
const PASSWORD = 'Tr0ub4dor-Horse'
const keyOf = (type, options = {}) =>
  generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem' })
const [SHORT_KEY, LONG_KEY] = [keyOf('ed25519'), keyOf('rsa', { modulusLength: 2048 })]
const bodyOf = (key) => key.split('\n')[1].slice(-24)

function staging(files, before = {}) {
  const made = repository({ 'a.py': 'x = 1\n', ...before })
  made.write(files)
  made.git('add', '--all')
  return made
}

test.each([
  ['.env', `PORT=3000\nDB_PASSWORD=${PASSWORD}\n`, PASSWORD, 2],
  ['.env.production', `\uFEFFPORT=3000\r\nexport API_KEY="${PASSWORD}"\r\n`, PASSWORD, 2],
  ['secrets.yml', `db:\n  password: ${PASSWORD}\n`, PASSWORD, 2],
  ['.npmrc', `//packages.shop.dev/:_authToken=${PASSWORD}\n`, PASSWORD, 1],
  ['deploy/id_ed25519', SHORT_KEY, bodyOf(SHORT_KEY), 1],
  ['notes.txt', `The key:\n${LONG_KEY}`, bodyOf(LONG_KEY), 2],
  ['account.json', JSON.stringify({ private_key: SHORT_KEY }, null, 2), bodyOf(SHORT_KEY), 2],
  ['client.py', `import os\n\nTOKEN = "${TOKEN}"\n`, TOKEN, 3],
  ['db.js', `export const url = 'postgres://shop:${PASSWORD}@db.shop.dev/orders'\n`, PASSWORD, 1],
])('a secret staged in %s is a blocker that no model or report sees', async (path, text, secret, line) => {
  const { root } = staging({ [path]: text })
  const model = scriptedModel()
  const { state, result } = await reviewWith(model, { input: { kind: 'git', cwd: root, target: { kind: 'staged' } } })
  expect(result).toMatchObject({ verdict: 'CHANGES REQUESTED', patch: '' })
  expect(result.findings).toMatchObject([{ file: path, line, tier: 'BLOCKER', rule: 'secrets/value' }])
  expect(JSON.stringify(model.calls)).toContain(path)
  expect(JSON.stringify([model.calls, state, result])).not.toContain(secret)
})

test('a staged key store is a blocker, and a settings file with nothing known in it a suggestion', async () => {
  const { root } = staging({ 'sign.p12': Buffer.from([48, 0, 1]), '.env': 'REGION=north\n' })
  const { stdout, status } = await crosscheck(['review', '--staged', '--model', 'none', '--format', 'json'], {
    cwd: root,
  })
  expect(JSON.parse(stdout).findings).toMatchObject([
    { file: 'sign.p12', tier: 'BLOCKER' },
    { file: '.env', tier: 'SUGGESTION', rule: 'secrets/file' },
  ])
  expect(status).toBe(1)
})

test('a secret that is removed, or was there before, is masked and is no finding', async () => {
  const [was, is] = [`A = "${TOKEN}"\n`, 'A = read()\n']
  const { root } = staging({ 'gone.py': is, 'old.py': `${was}b = 2\n` }, { 'gone.py': was, 'old.py': was })
  const { files } = await planGit(root, 'staged')
  expect(JSON.stringify(files)).not.toContain(TOKEN)
  expect(files).toMatchObject([
    { secrets: [], disk: expect.anything() },
    { secrets: [], adviceOnly: true },
  ])
  expect(files[1].disk).toBeUndefined()
})

test.each([
  ['.npmrc', 'save-exact=true\n//packages.shop.dev/:_authToken=$TOKEN\n'],
  ['.env.example', 'DB_PASSWORD=choose-one\n'],
  ['hook.js', `const example = 'https://hooks.slack.com/${'services'}/T0000/B0000/XXXXXXXX'\n`],
  ['ca.pem', '-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n'],
  ['db.py', 'A = "postgres://shop:hunter2hunter2@localhost/db"\nB = f"postgres://{user}:{word}@db.shop.dev/db"\n'],
  ['pem.py', 'HEAD = "-----BEGIN PRIVATE KEY-----"\nis_key = text.startswith(HEAD)\n'],
])('%s holds no secret', async (name, text) => {
  expect((await planPaste(text, name)).files[0].secrets ?? []).toEqual([])
})

test('a key that replaces another is a finding, and neither is shown', async () => {
  const next = keyOf('rsa', { modulusLength: 2048 })
  const { root } = staging({ 'keys.py': `KEY = """${next}"""\n` }, { 'keys.py': `KEY = """${LONG_KEY}"""\n` })
  const { files } = await planGit(root, 'staged')
  expect(files).toMatchObject([{ secrets: [{ kind: 'private key' }] }])
  for (const key of [LONG_KEY, next]) expect(JSON.stringify(files)).not.toContain(key.split('\n')[3])
})
