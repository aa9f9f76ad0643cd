import type { LibraryState } from '../../shared/library'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { describeMachine } from '../library/wording'
import { ActionRow } from '../ui/ActionRow'
import { Button, CopyButton } from '../ui/Button'
import { Page, Section } from '../ui/layout'
import { Notice } from '../ui/Notice'
import { Progress } from '../ui/Progress'
import { StatusIcon } from '../ui/StatusIcon'
import { diagnose, saveTrace, useDiagnostics } from './store'

export function Diagnostics({ library }: { library: LibraryState }) {
  const { progress, diagnosis, trace, failure } = useDiagnostics()
  const isRunning = progress !== null
  const report = diagnosis?.report
  const problem = failure ?? diagnosis?.problem
  return (
    <Page
      title="Diagnostics"
      subtitle={describeMachine(library.machine)}
      actions={report && <CopyButton label="Copy report" text={() => report} />}
    >
      <div className="group">
        <ActionRow
          title="Check this machine"
          hint="Chip, memory, back end, fit and measured speed, ready to paste into a bug report."
        >
          <Button variant="primary" disabled={isRunning} onClick={diagnose}>
            Run diagnostics
          </Button>
        </ActionRow>
        <ActionRow
          title="Trace a review"
          hint="Reviews a built-in example and saves every prompt, thought, answer and timing. None of your code is in it."
        >
          <Button disabled={isRunning} onClick={saveTrace}>
            Save a trace…
          </Button>
        </ActionRow>
        {progress && (
          <div>
            <div className="row">
              <StatusIcon status="running" />
              <p className="grow" role="status">
                {progress.message}
              </p>
              <Button onClick={() => ask(host.stopDiagnostics())}>Cancel</Button>
            </div>
            {progress.fraction !== null && <Progress label="Diagnostics" fraction={progress.fraction} />}
          </div>
        )}
      </div>
      {trace && !isRunning && <Notice tone="neutral">Saved {trace}.</Notice>}
      {problem && <Notice tone="danger">{problem}</Notice>}
      {report && (
        <Section title="Report">
          <pre className="snippet">{report}</pre>
        </Section>
      )}
    </Page>
  )
}
