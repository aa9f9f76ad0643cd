import { Eye, EyeOff } from 'lucide-react'
import { useEffect, useState } from 'react'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { Button } from '../ui/Button'
import { useWatched } from './watching'

export function WatchButton({ grant }: { grant: string }) {
  const [root, setRoot] = useState<string>()
  useEffect(() => void host.rootOfRepository({ grant }).then((result) => result.ok && setRoot(result.value)), [grant])
  const watched = useWatched(({ repositories }) => repositories.find((one) => one.root === root))
  return watched ? (
    <Button variant="quiet" icon={EyeOff} onClick={() => ask(host.unwatchRepository({ root: watched.root }))}>
      Stop watching
    </Button>
  ) : (
    <Button
      variant="quiet"
      icon={Eye}
      title="Review each commit that you make, in the background"
      onClick={() => ask(host.watchRepository({ grant }))}
    >
      Watch this repository
    </Button>
  )
}
