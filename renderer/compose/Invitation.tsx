import { ClipboardPaste } from 'lucide-react'
import backtest from '../../examples/backtest.py?raw'
import cart from '../../examples/CartView.swift?raw'
import memo from '../../examples/memo.md?raw'
import orders from '../../examples/orders.py?raw'
import search from '../../examples/Search.jsx?raw'
import { Button } from '../ui/Button'
import { open } from './actions'

const EXAMPLES = [
  { word: 'SwiftUI view', name: 'CartView.swift', text: cart },
  { word: 'React component', name: 'Search.jsx', text: search },
  { word: 'Backtest', name: 'backtest.py', text: backtest },
  { word: 'Investment memo', name: 'memo.md', text: memo },
]

const tryOut = (name: string, text: string) => open({ kind: 'text', file: { name, text } })

export function Invitation({ staysHere }: { staysHere: boolean }) {
  return (
    <div className="compose-invitation empty">
      <ClipboardPaste size={28} strokeWidth={1.25} />
      <h2>Paste code or a diff, or drop files</h2>
      <p>
        Reviewers look for problems, skeptics try to refute them, and what survives gets a small, checked edit.
        {staysHere && ' Your code stays on this machine.'}
      </p>
      <Button onClick={() => tryOut('orders.py', orders)}>Try an example</Button>
      <fieldset className="examples row" aria-label="More examples">
        {EXAMPLES.map(({ word, name, text }) => (
          <Button key={name} variant="quiet" onClick={() => tryOut(name, text)}>
            {word}
          </Button>
        ))}
      </fieldset>
    </div>
  )
}
