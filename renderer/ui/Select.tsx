interface SelectProps<Value> {
  readonly label: string
  readonly options: readonly { readonly value: Value; readonly word: string }[]
  readonly value: Value
  readonly onChange: (value: Value) => void
}

export function Select<Value extends string | number>({ label, options, value, onChange }: SelectProps<Value>) {
  return (
    <select
      className="select"
      aria-label={label}
      value={value}
      onChange={({ target }) => {
        const chosen = options[target.selectedIndex]
        if (chosen) onChange(chosen.value)
      }}
    >
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.word}
        </option>
      ))}
    </select>
  )
}
