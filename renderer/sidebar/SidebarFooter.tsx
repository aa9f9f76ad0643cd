import { upperFirst } from 'es-toolkit'
import { Boxes, Settings, Stethoscope } from 'lucide-react'
import type { LibraryState } from '../../shared/library'
import { showPanel } from '../app/actions'
import { useApp } from '../app/store'
import { fractionOf, nameInUse, readiness } from '../library/wording'
import { Progress } from '../ui/Progress'

const PANELS = [
  { panel: 'models', icon: Boxes },
  { panel: 'diagnostics', icon: Stethoscope },
  { panel: 'settings', icon: Settings },
] as const

function ModelStatus({ library }: { library: LibraryState }) {
  const { word, tone } = readiness(library)
  return (
    <section className="small" aria-label="Model">
      <span className="truncate" title={nameInUse(library)}>
        {nameInUse(library)}
      </span>
      <span className="row muted">
        <span className="dot" data-tone={tone} />
        {word}
      </span>
      {library.models.map(
        ({ id, name, presence }) =>
          presence.kind === 'downloading' && (
            <div key={id} className="transfer">
              <span className="truncate muted" title={name}>
                Getting {name}
              </span>
              <Progress label={`Getting ${name}`} fraction={fractionOf(presence.progress)} />
            </div>
          ),
      )}
    </section>
  )
}

export function SidebarFooter() {
  const shown = useApp((state) => state.panel)
  const library = useApp((state) => state.library)
  return (
    <div className="sidebar-footer">
      <div className="sidebar-panels">
        {PANELS.map(({ panel, icon: Icon }) => (
          <button
            key={panel}
            type="button"
            className="sidebar-item"
            aria-label={upperFirst(panel)}
            aria-current={panel === shown}
            title={upperFirst(panel)}
            onClick={() => showPanel(panel)}
          >
            <span className="row">
              <Icon size={14} className="muted" />
              {panel === 'models' && upperFirst(panel)}
            </span>
          </button>
        ))}
      </div>
      {library && <ModelStatus library={library} />}
    </div>
  )
}
