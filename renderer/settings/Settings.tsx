import type { LibraryState } from '../../shared/library'
import { count } from '../../shared/words'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { DismissalList } from '../triage/DismissalList'
import { ActionRow } from '../ui/ActionRow'
import { Button } from '../ui/Button'
import { Page, Section } from '../ui/layout'
import { Select } from '../ui/Select'
import { EndpointForm } from './EndpointForm'
import { General } from './General'
import './settings.css'

const IDLE_MINUTES = [2, 5, 10, 30, 60, 240]

export function Settings({ library }: { library: LibraryState }) {
  const { idleMinutes, modelsFolder } = library.settings
  const idleChoices = [...new Set([...IDLE_MINUTES, idleMinutes])].sort((a, b) => a - b)
  return (
    <Page title="Settings" subtitle="Models, the endpoint and dismissals are shared with the crosscheck command">
      <General />
      <Section title="Models on this machine">
        <div className="group">
          <div>
            <div className="row">
              <div className="grow">
                <h3>Models folder</h3>
                <p className="small prose">{library.modelsFolder}</p>
                <p className="small muted">New downloads go here. Earlier ones stay where they are, and still work.</p>
              </div>
              {modelsFolder !== null && (
                <Button onClick={() => ask(host.setModelsFolder('default'))}>Use default</Button>
              )}
              <Button onClick={() => ask(host.setModelsFolder('pick'))}>Change…</Button>
            </div>
          </div>
          <ActionRow title="Unload when idle" hint="Gives the memory back. The next review loads the model again.">
            <Select
              label="Unload when idle"
              options={idleChoices.map((value) => ({ value, word: `After ${count(value, 'minute')}` }))}
              value={idleMinutes}
              onChange={(minutes) => ask(host.setIdleMinutes(minutes))}
            />
          </ActionRow>
        </div>
      </Section>
      <Section title="Endpoint">
        <EndpointForm library={library} />
      </Section>
      <Section title="Dismissed and muted">
        <DismissalList />
      </Section>
    </Page>
  )
}
