import { Trash2 } from 'lucide-react'
import prettyBytes from 'pretty-bytes'
import { useState } from 'react'
import type { LibraryModel } from '../../shared/library'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { Button, IconButton } from '../ui/Button'
import { Dialog } from '../ui/Dialog'
import { FOUND_IN } from './wording'

export function RemoveButton({ model: { id, name, origin, bytes, presence } }: { model: LibraryModel }) {
  const [isAsking, setAsking] = useState(false)
  const isOurs = FOUND_IN[origin] === null
  const verb = isOurs ? 'Delete' : 'Forget'
  const size = prettyBytes(presence.kind === 'partial' ? presence.receivedBytes : bytes)

  function remove() {
    setAsking(false)
    void ask(host.removeModel({ id }))
  }

  return (
    <>
      <IconButton icon={Trash2} label={`${verb}…`} onClick={() => setAsking(true)} />
      {isAsking && (
        <Dialog
          title={`${verb} ${name}?`}
          onCancel={() => setAsking(false)}
          action={
            <Button variant={isOurs ? 'danger' : 'plain'} onClick={remove}>
              {verb}
            </Button>
          }
        >
          <p>
            {isOurs
              ? `This deletes ${size} from the disk. To use the model again, you will have to download it again.`
              : 'This only takes it off the list. Crosscheck did not download it, so the file stays where it is.'}
          </p>
        </Dialog>
      )}
    </>
  )
}
