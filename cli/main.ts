#!/usr/bin/env node
import { dirname } from 'node:path'
import { Command, CommanderError } from '@commander-js/extra-typings'
import manifest from '../package.json' with { type: 'json' }
import { toFailure } from '../shared/errors'
import { browserCommand } from './browser/command'
import { doctorCommand } from './doctor-command'
import { failureStatus, WRONG_USE } from './exit-status'
import { modelsCommand } from './models-command'
import { reviewCommand } from './review-command'
import { printable } from './terminal'

// A reader that has gone away, as `head` does, is no fault of the review.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
  })
}

// npm runs a script in the package's folder, but the user's paths start from where they typed the command.
const { INIT_CWD, npm_package_name, npm_package_json = '', npm_lifecycle_event = '' } = process.env
const isOwnScript =
  npm_package_name === manifest.name && ['review', 'crosscheck', 'start:browser'].includes(npm_lifecycle_event)
if (INIT_CWD && isOwnScript && dirname(npm_package_json) === process.cwd()) process.chdir(INIT_CWD)

const program = new Command('crosscheck').description(manifest.description).version(manifest.version)
program.addCommand(reviewCommand).addCommand(modelsCommand).addCommand(doctorCommand).addCommand(browserCommand)

/** Commander would exit with 1, which here means "changes requested". */
function throwOnWrongUse(command: Pick<Command, 'commands'> & { exitOverride(): unknown }): void {
  command.exitOverride()
  command.commands.forEach(throwOnWrongUse)
}
throwOnWrongUse(program)

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USE
  } else {
    const failure = toFailure(error)
    process.stderr.write(`crosscheck: ${printable(failure.message)}\n`)
    process.exitCode = failureStatus(failure)
  }
}
