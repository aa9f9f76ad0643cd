import { Command } from '@commander-js/extra-typings'
import { openRepository } from '../../platform/git/repository'
import { CrosscheckError } from '../../shared/errors'
import { failOnOption } from '../gate'
import { say } from '../say'
import { installHook, uninstallHook } from './install'
import { checkCommit } from './run'
import { launcherScript } from './scripts'

async function repositoryHere() {
  const git = await openRepository('.')
  if (!git) throw new CrosscheckError('usage', `${process.cwd()} is not in a git repository. Run this in one.`)
  return git
}

const failOn = () => failOnOption().default('blocker' as const)

export const hookCommand = new Command('hook').description('have the analysers check each commit before it is made')

hookCommand
  .command('install')
  .description("add the check to this repository's pre-commit hook")
  .addOption(failOn())
  .action(async (flags) => {
    const launcher = launcherScript(['hook', 'run', '--fail-on', flags.failOn])
    const { path, isGlobal } = await installHook(await repositoryHere(), launcher)
    say(`Each commit is now checked by the analysers, from ${path}.`)
    if (isGlobal) say('All your repositories share that hook, but the check runs only in those where you install it.')
  })

hookCommand
  .command('uninstall')
  .description('put the hook back as it was')
  .action(async () => {
    say((await uninstallHook(await repositoryHere())) ? 'Removed the check.' : 'The check was not installed here.')
  })

hookCommand
  .command('run')
  .description('check the staged changes as the hook does, for a hook manager to call')
  .addOption(failOn())
  .action(async (flags) => {
    process.exitCode = await checkCommit(flags.failOn)
  })
