import { useEffect, useState } from 'react'
import { EDITOR_NAMES, EDITORS, Preferences } from '../../shared/preferences'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { Section } from '../ui/layout'
import { Segmented } from '../ui/Segmented'
import { Setting } from './Setting'

const APPEARANCES = [
  { value: 'system', word: 'System' },
  { value: 'light', word: 'Light' },
  { value: 'dark', word: 'Dark' },
] as const

const savedPreferences = async () => (await ask(host.preferences())) ?? null

/** Absent in a browser, which has no such settings. */
export function General() {
  const [preferences, setPreferences] = useState<Preferences | null>(null)
  useEffect(() => void savedPreferences().then(setPreferences), [])
  if (!preferences) return null

  const change = async (changed: Record<string, string>) => {
    const next = Preferences.parse({ ...preferences, ...changed })
    setPreferences(next)
    await ask(host.setPreferences(next))
    setPreferences(await savedPreferences())
  }

  return (
    <Section title="General">
      <div className="group">
        <Setting title="Appearance" hint="System follows the Mac’s own setting.">
          <Segmented
            label="Appearance"
            options={APPEARANCES}
            value={preferences.appearance}
            onChange={(appearance) => change({ appearance })}
          />
        </Setting>
        <Setting title="Editor" hint="Opens a finding at its line.">
          <div className="option">
            <select
              aria-label="Editor"
              value={preferences.editor}
              onChange={({ target }) => change({ editor: target.value })}
            >
              {EDITORS.map((editor) => (
                <option key={editor} value={editor}>
                  {EDITOR_NAMES[editor]}
                </option>
              ))}
            </select>
          </div>
        </Setting>
      </div>
    </Section>
  )
}
