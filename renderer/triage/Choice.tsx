import './triage.css'

interface ChoiceProps {
  readonly label: string
  readonly options: readonly { readonly value: string; readonly word: string }[]
  readonly value: string
  readonly onChange: (value: string) => void
}

export function Choice({ label, options, value, onChange }: ChoiceProps) {
  return (
    <select className="choice" aria-label={label} value={value} onChange={({ target }) => onChange(target.value)}>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.word}
        </option>
      ))}
    </select>
  )
}
