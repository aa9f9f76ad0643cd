/** With nothing to measure, the bar stays empty and the words beside it say what is going on. */
export function Progress({ label, fraction }: { label: string; fraction: number | null }) {
  return <progress aria-label={label} value={fraction ?? undefined} />
}
