#!/usr/bin/env node
import { dirname } from 'node:path'
import { inspect } from 'node:util'
import manifest from '../package.json' with { type: 'json' }
import { INCOMPLETE } from './exit-status'
import { runCrosscheck } from './run'
import { complain } from './terminal'

// Node would exit with 1, which here means "changes requested".
process.on('uncaughtException', (error) => {
  complain(inspect(error))
  process.exit(INCOMPLETE)
})

// npm runs a script in the package's folder, but the user's paths start from where they typed the command.
const { INIT_CWD, npm_package_name, npm_package_json = '', npm_lifecycle_event = '' } = process.env
const isOwnScript =
  npm_package_name === manifest.name && ['review', 'crosscheck', 'start:browser'].includes(npm_lifecycle_event)
if (INIT_CWD && isOwnScript && dirname(npm_package_json) === process.cwd()) process.chdir(INIT_CWD)

await runCrosscheck(process.argv.slice(2))
