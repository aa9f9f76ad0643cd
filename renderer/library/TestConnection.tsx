import { useState } from 'react'
import { showProblem } from '../app/actions'
import { host } from '../app/host'
import { Badge } from '../ui/Badge'
import { Button } from '../ui/Button'

/** Asks the endpoint in use about itself. No code is sent. */
export function TestConnection() {
  const [stage, setStage] = useState<'untested' | 'testing' | 'connected'>('untested')

  async function test() {
    setStage('testing')
    showProblem(null)
    const result = await host.loadModel()
    setStage(result.ok ? 'connected' : 'untested')
    if (!result.ok) showProblem(result.failure.message)
  }

  return (
    <div className="row" aria-live="polite">
      <Button disabled={stage === 'testing'} onClick={test}>
        Test connection
      </Button>
      {stage === 'connected' && <Badge word="Connected" tone="success" />}
    </div>
  )
}
