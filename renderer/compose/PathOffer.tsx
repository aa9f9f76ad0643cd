import { FolderOpen } from 'lucide-react'
import { fullPathsIn } from '../../shared/pasted-place'
import { Button } from '../ui/Button'
import { Notice } from '../ui/Notice'
import { openPastedPaths, pickInputs } from './actions'

/** For a paste that says where the code is. */
export function PathOffer({ text }: { text: string }) {
  const canOpen = fullPathsIn(text).length > 0
  const action = (
    <Button icon={FolderOpen} onClick={() => (canOpen ? openPastedPaths(text) : pickInputs('files'))}>
      {canOpen ? 'Open it' : 'Find it…'}
    </Button>
  )
  return (
    <Notice tone="neutral" action={action}>
      This is a path, not code.
    </Notice>
  )
}
