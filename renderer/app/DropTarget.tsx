import { FileUp } from 'lucide-react'
import { useEffect, useState } from 'react'
import { dropFiles } from '../compose/actions'

/** Takes files and folders dropped anywhere in the window. Dragged text is left to the editor. */
export function DropTarget() {
  const [isOver, setOver] = useState(false)

  useEffect(() => {
    const listening = new AbortController()
    const onFiles = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return
          event.preventDefault()
          event.stopPropagation()
          handle(event)
        },
        { capture: true, signal: listening.signal },
      )
    onFiles('dragover', () => setOver(true))
    onFiles('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null))
    onFiles('drop', ({ dataTransfer }) => {
      setOver(false)
      void dropFiles([...(dataTransfer?.files ?? [])])
    })
    return () => listening.abort()
  }, [])

  return (
    isOver && (
      <div className="drop-target">
        <FileUp size={28} strokeWidth={1.5} />
        Drop files, folders or a patch to review them, or a model to use it
      </div>
    )
  )
}
