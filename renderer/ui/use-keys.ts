import { useEffect, useEffectEvent } from 'react'

const TAKES_TYPING = 'input:not([type="radio"], [type="checkbox"]), textarea, select, [contenteditable="true"], dialog'

/** Answers single keys, named in lower case, wherever the user is not typing. */
export function useKeys(keys: Readonly<Record<string, (() => unknown) | undefined>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.metaKey || event.ctrlKey || event.altKey || event.defaultPrevented) return
    if (event.target instanceof Element && event.target.closest(TAKES_TYPING)) return
    const run = keys[event.key.toLowerCase()]
    if (!run) return
    event.preventDefault()
    void run()
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event)
    window.addEventListener('keydown', listener)
    return () => window.removeEventListener('keydown', listener)
  }, [])
}
