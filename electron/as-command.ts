import { app } from 'electron'
import { INCOMPLETE } from '../cli/exit-status'

const QUIT_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

const flushed = (stream: NodeJS.WriteStream) => new Promise((resolve) => stream.write('', resolve))

/** Runs the `crosscheck` command in place of the window, so that it needs neither Node nor the `runAsNode` fuse. */
export async function runAsCommand(args: readonly string[]): Promise<void> {
  // Electron would show a dialog, and wait for a click that never comes.
  process.on('uncaughtException', (error) => {
    console.error(error)
    app.exit(INCOMPLETE)
  })
  if (process.platform === 'darwin') app.setActivationPolicy('prohibited')
  app.disableHardwareAcceleration()
  await app.whenReady()
  // Electron has just taken these for a quit with status 0. Removing the last listener restores the system's default.
  const ignore = () => {}
  for (const signal of QUIT_SIGNALS) process.on(signal, ignore).off(signal, ignore)

  const { runCrosscheck } = await import('../cli/run')
  await runCrosscheck(args)
  await Promise.all([process.stdout, process.stderr].map(flushed))
  app.exit(Number(process.exitCode ?? 0))
}
