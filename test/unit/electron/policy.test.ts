import { expect, test } from 'vitest'
import { fileFor, isPermitted } from '../../../electron/policy'

test.each([
  ['crosscheck://app/', '/page/index.html'],
  ['crosscheck://app/assets/a.js?v=1', '/page/assets/a.js'],
  ['crosscheck://app/../main/main.cjs', '/page/main/main.cjs'],
  ['crosscheck://app/%2e%2e/main/main.cjs', '/page/main/main.cjs'],
  ['crosscheck://app/..%2fmain.cjs', '/page/..%2fmain.cjs'],
  ['crosscheck://application/index.html', null],
  ['file:///page/index.html', null],
])('%s is served from %s', (url, path) => {
  expect(fileFor(url, '/page')).toBe(path)
})

test('only the app may write to the clipboard, and nothing else is permitted', () => {
  expect(isPermitted('clipboard-sanitized-write', 'crosscheck://app/')).toBe(true)
  expect(isPermitted('clipboard-sanitized-write', 'about:blank')).toBe(false)
  expect(isPermitted('clipboard-read', 'crosscheck://app/')).toBe(false)
})
