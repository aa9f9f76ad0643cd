import { useEffect, useState } from 'react'
import { EDITOR_NAMES, EDITORS, type Preferences } from '../../shared/preferences'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { ActionRow } from '../ui/ActionRow'
import { Section } from '../ui/layout'
import { Segmented } from '../ui/Segmented'
import { Select } from '../ui/Select'

const APPEARANCES = [
  { value: 'system', word: 'System' },
  { value: 'light', word: 'Light' },
  { value: 'dark', word: 'Dark' },
] as const

const EDITOR_OPTIONS = EDITORS.map((value) => ({ value, word: EDITOR_NAMES[value] }))

const savedPreferences = async () => (await ask(host.preferences())) ?? null

/** Absent in a browser, which has no such settings. */
export function General() {
  const [preferences, setPreferences] = useState<Preferences | null>(null)
  useEffect(() => void savedPreferences().then(setPreferences), [])
  if (!preferences) return null

  const change = async (changed: Partial<Preferences>) => {
    const next = { ...preferences, ...changed }
    setPreferences(next)
    await ask(host.setPreferences(next))
    setPreferences(await savedPreferences())
  }

  return (
    <Section title="General">
      <div className="group">
        <ActionRow title="Appearance" hint="System follows the Mac’s own setting.">
          <Segmented
            label="Appearance"
            options={APPEARANCES}
            value={preferences.appearance}
            onChange={(appearance) => change({ appearance })}
          />
        </ActionRow>
        <ActionRow title="Editor" hint="Opens a finding at its line.">
          <Select
            label="Editor"
            options={EDITOR_OPTIONS}
            value={preferences.editor}
            onChange={(editor) => change({ editor })}
          />
        </ActionRow>
      </div>
    </Section>
  )
}
