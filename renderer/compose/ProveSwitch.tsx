import { changeDraft } from '../app/actions'
import { useProvingConsent } from '../finding/use-proving-consent'
import { Switch } from './Switch'

export function ProveSwitch({ isOn }: { isOn: boolean }) {
  const { request, dialog } = useProvingConsent('Turn on', () => changeDraft({ prove: true }))
  return (
    <>
      <Switch
        checked={isOn}
        hint="Run a model-written program for each finding, in a sandbox with no network"
        onChange={(checked) => (checked ? request() : changeDraft({ prove: false }))}
      >
        Prove findings
      </Switch>
      {dialog}
    </>
  )
}
