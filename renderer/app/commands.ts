import { useEffect, useEffectEvent } from 'react'
import type { Command } from '../../shared/calls/desktop'
import { host } from './host'

/** Answers a command of the menu bar for as long as the component is on show. */
export function useCommand(name: Command, run: () => unknown): void {
  const onCommand = useEffectEvent(run)
  useEffect(() => host.on('command', (command) => command === name && void onCommand()), [name])
}
