import { memo, useState } from 'react'
import type { Finding } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import { CodeView } from '../code/CodeView'
import { TIERS } from '../finding/marks'
import { Select } from '../ui/Select'

interface SourcePaneProps {
  readonly files: readonly SourceFile[]
  readonly finding: Finding | undefined
  /** The path that the board is filtered to, or an empty string. */
  readonly filteredTo: string
}

/** The selected finding's file, or another that the user picks until the selection moves. */
export const SourcePane = memo(({ files, finding, filteredTo }: SourcePaneProps) => {
  const selection = finding?.id ?? filteredTo
  const [picked, setPicked] = useState<{ path: string; selection: string } | null>(null)
  if (picked && picked.selection !== selection) setPicked(null)
  const path = picked?.path ?? finding?.file ?? filteredTo
  const file = files.find((candidate) => candidate.path === path) ?? files[0]
  if (!file) return <div className="code-pane" />
  return (
    <div className="code-pane">
      {files.length > 1 && (
        <div className="tool-bar file-choice">
          <Select
            label="File on show"
            options={files.map(({ path }) => ({ value: path, word: path }))}
            value={file.path}
            onChange={(path) => setPicked({ path, selection })}
          />
        </div>
      )}
      <CodeView
        file={file}
        marked={finding?.file === file.path ? finding.lines : null}
        tone={finding && TIERS[finding.tier].tone}
      />
    </div>
  )
})
