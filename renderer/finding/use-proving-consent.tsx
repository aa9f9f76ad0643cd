import { type ReactNode, useState } from 'react'
import { ask, showProblem } from '../app/actions'
import { host } from '../app/host'
import { Button } from '../ui/Button'
import { Dialog } from '../ui/Dialog'

const AGREED = 'agreed-to-proving'

/**
 * `request` goes ahead only if the sandbox holds, and the user has once been told what proving runs. `dialog` is that
 * explanation, for the caller to draw.
 */
export function useProvingConsent(action: string, goAhead: () => unknown) {
  const [isExplaining, setIsExplaining] = useState(false)

  async function request() {
    const refusal = await ask(host.whyNoSandbox())
    if (refusal === undefined) return
    showProblem(refusal && `Findings cannot be proved here. ${refusal}`)
    if (refusal) return
    if (localStorage.getItem(AGREED)) goAhead()
    else setIsExplaining(true)
  }

  function agree() {
    localStorage.setItem(AGREED, 'yes')
    setIsExplaining(false)
    goAhead()
  }

  const dialog: ReactNode = isExplaining && (
    <Dialog
      title="Prove findings by running the code?"
      onCancel={() => setIsExplaining(false)}
      action={
        <Button variant="primary" onClick={agree}>
          {action}
        </Button>
      }
    >
      <p className="prose">
        The model writes a short program that should fail if a finding is real, and pass once it is fixed. This runs the
        reviewed code and those model-written programs on this computer.
      </p>
      <p className="prose muted">
        They run in a sandbox with no network, on a copy of the code. They cannot change your files, or read your home
        folder beyond the project and its tools.
      </p>
    </Dialog>
  )
  return { request, dialog }
}
