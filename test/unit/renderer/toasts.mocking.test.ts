import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { expect, test, vi } from 'vitest'
import { Toasts } from '../../../renderer/app/Toasts'
import { ReceiptToast } from '../../../renderer/triage/ReceiptToast'

const state = vi.hoisted(() => {
  const text = 'It calls `eval` on <input>.'
  return { problem: text, library: { notices: [] }, receipt: { text } }
})
vi.mock('../../../renderer/app/actions', () => ({}))
vi.mock('../../../renderer/app/store', () => ({ useApp: (select) => select(state) }))
vi.mock('../../../renderer/triage/receipt', () => ({ useReceipt: (select) => select(state) }))

test.each([Toasts, ReceiptToast])('a toast shows code as code, and the rest as text: %#', (toast) => {
  expect(renderToStaticMarkup(createElement(toast))).toMatch(/It calls <code[^>]*>eval<\/code> on &lt;input&gt;\./)
})
