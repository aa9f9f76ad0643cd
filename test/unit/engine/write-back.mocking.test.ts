import { chmodSync, lstatSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { writeBack } from '../../../engine/triage/write-back'
import { scratchFolder } from '../../support/command'

vi.mock('node:fs', async (original) => {
  const fs = await original()
  return { ...fs, renameSync: vi.fn(fs.renameSync) }
})

const change = (folder, name, mark = null) => ({
  disk: { path: join(folder, name), mark },
  expected: 'é\r\n',
  text: 'ü\r\n',
})
const read = (folder, name) => readFileSync(join(folder, name), 'utf8')

test.each([
  [null, 'c3a90d0a', 'c3bc0d0a'],
  ['utf-8', 'efbbbfc3a90d0a', 'efbbbfc3bc0d0a'],
  ['utf-16le', 'fffee9000d000a00', 'fffefc000d000a00'],
  ['utf-16be', 'feff00e9000d000a', 'feff00fc000d000a'],
])('a %s file keeps its mark, its mode and its link, and can be put back', async (mark, before, after) => {
  const folder = scratchFolder({ real: Buffer.from(before, 'hex') })
  const real = join(folder, 'real')
  chmodSync(real, 0o775)
  symlinkSync('real', join(folder, 'link'))
  const forth = change(folder, 'link', mark)
  await writeBack([forth])
  expect(readFileSync(real, 'hex')).toBe(after)
  expect([statSync(real).mode & 0o777, lstatSync(forth.disk.path).isSymbolicLink()]).toEqual([0o775, true])
  await writeBack([{ ...forth, expected: forth.text, text: forth.expected }])
  expect(readFileSync(real, 'hex')).toBe(before)
})

test.each([
  ['changed', /changed has changed/],
  ['locked', /locked is read-only/],
  ['gone', /gone was moved or deleted/],
])('one file that is %s stops them all', async (name, message) => {
  const folder = scratchFolder({ good: 'é\r\n', changed: 'é\n', locked: 'é\r\n' })
  chmodSync(join(folder, 'locked'), 0o444)
  await expect(writeBack([change(folder, 'good'), change(folder, name)])).rejects.toMatchObject({
    code: 'storage',
    message: expect.stringMatching(message),
  })
  expect(read(folder, 'good')).toBe('é\r\n')
})

/** Each rename, in turn, works or fails. */
function renames(...outcomes) {
  const rename = vi.mocked(renameSync).getMockImplementation()
  const refuse = () => {
    throw new Error('not permitted')
  }
  for (const works of outcomes) vi.mocked(renameSync).mockImplementationOnce(works ? rename : refuse)
}

test.each([
  ['restores what was written', [true, false, true], /b could not be written.*No file was changed/, 'é\r\n'],
  ['names what it cannot restore', [true, false, false], /could not be put back: \S+\/a\.$/, 'ü\r\n'],
])('a failure half-way %s', async (_, outcomes, message, a) => {
  const folder = scratchFolder({ a: 'é\r\n', b: 'é\r\n' })
  renames(...outcomes)
  await expect(writeBack([change(folder, 'a'), change(folder, 'b')])).rejects.toThrow(message)
  expect([read(folder, 'a'), read(folder, 'b'), readdirSync(folder)]).toEqual([a, 'é\r\n', ['a', 'b']])
})
