import { Command, CommanderError } from '@commander-js/extra-typings'
import manifest from '../package.json' with { type: 'json' }
import { toFailure } from '../shared/errors'
import { browserCommand } from './browser/command'
import { doctorCommand } from './doctor-command'
import { failureStatus, WRONG_USE } from './exit-status'
import { askCommand, dismissCommand } from './finding-commands'
import { historyCommand } from './history-command'
import { hookCommand } from './hook/command'
import { mcpCommand } from './mcp/command'
import { modelsCommand } from './models-command'
import { reviewCommand } from './review-command'
import { complain, guardOutput } from './terminal'
import { watchCommand } from './watch-command'

guardOutput()

const program = new Command('crosscheck').description(manifest.description).version(manifest.version)
const COMMANDS = [
  reviewCommand,
  historyCommand,
  askCommand,
  dismissCommand,
  hookCommand,
  watchCommand,
  mcpCommand,
  modelsCommand,
  doctorCommand,
  browserCommand,
]
for (const command of COMMANDS) program.addCommand(command)

/** Commander would exit with 1, which here means "changes requested". */
function throwOnWrongUse(command: Pick<Command, 'commands'> & { exitOverride(): unknown }): void {
  command.exitOverride()
  command.commands.forEach(throwOnWrongUse)
}
throwOnWrongUse(program)

/** Runs the command, and leaves its status in `process.exitCode`. */
export async function runCrosscheck(args: readonly string[]): Promise<void> {
  try {
    await program.parseAsync(args, { from: 'user' })
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : WRONG_USE
    } else {
      const failure = toFailure(error)
      complain(failure.message)
      process.exitCode = failureStatus(failure)
    }
  }
}
