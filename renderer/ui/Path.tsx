/** A path on one line. When it is too long its folders give way first, so that the file's name stays. */
export function Path({ path }: { path: string }) {
  const nameAt = path.lastIndexOf('/') + 1
  return (
    <span className="path" title={path}>
      <span className="truncate muted">{path.slice(0, nameAt)}</span>
      <span className="truncate">{path.slice(nameAt)}</span>
    </span>
  )
}
