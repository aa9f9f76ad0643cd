import { useId } from 'react'

interface SegmentedProps<Value> {
  readonly label: string
  readonly options: readonly { readonly value: Value; readonly word: string; readonly hint?: string }[]
  readonly value: Value
  readonly onChange: (value: Value) => void
}

export function Segmented<Value>({ label, options, value, onChange }: SegmentedProps<Value>) {
  const name = useId()
  return (
    <fieldset className="segmented" aria-label={label}>
      {options.map((option) => (
        <label key={option.word} title={option.hint}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.word}
        </label>
      ))}
    </fieldset>
  )
}
