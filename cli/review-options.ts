import { Option } from '@commander-js/extra-typings'
import { Domain, Effort, MAX_PASSES } from '../shared/request'
import { failOnOption } from './gate'
import { modelCommand } from './model-options'
import { numberFrom, wholeNumber } from './numbers'
import { formatOption } from './output'

const commaList = (value: string) => value.split(',').map((item) => item.trim())

const collect = (value: string, earlier: string[] = []) => [...earlier, value]

const GIT_OPTIONS = ['local', 'staged', 'branch', 'since', 'commit', 'range', 'pr']

function gitOption<Usage extends string>(usage: Usage, description: string) {
  const option = new Option(usage, description)
  return option.conflicts(GIT_OPTIONS.filter((name) => name !== option.name()))
}

const AFTERWORD = `
Examples:
  crosscheck review orders.py --task "List a customer's orders, 20 to a page"
  crosscheck review --branch --format json
  crosscheck review --commit HEAD        # the last commit
  crosscheck review src --model none     # the analysers alone, with no model

Exit status: 0 approved, 1 changes requested, 2 wrong use, 3 incomplete
With --fail-on: 0 passed, 1 a finding at that tier or above, 2 wrong use, 3 something failed`

export const commandWithReviewOptions = () =>
  modelCommand('review')
    .description('review files, folders, diffs, a change in git, or code from standard input')
    .argument('[paths...]', 'files, folders or patches, or - for standard input; beside a git option, they narrow it')
    .addHelpText('after', AFTERWORD)
    .optionsGroup('What to review:')
    .addOption(gitOption('--local', 'review staged, unstaged and untracked changes'))
    .addOption(gitOption('--staged', 'review staged changes only'))
    .addOption(gitOption('--branch [base]', 'review this branch since it left base (default: the default branch)'))
    .addOption(gitOption('--since <base>', 'review this branch since it left base, with its uncommitted changes'))
    .addOption(gitOption('--commit <rev>', 'review one commit'))
    .addOption(gitOption('--range <a..b>', 'review what changed from a to b; a...b starts where b left a'))
    .addOption(
      gitOption('--pr <n>', 'review a pull request, from local refs or else through gh').argParser(numberFrom(1)),
    )
    .option('--exclude <glob>', 'leave out the files that match; may be repeated', collect)
    .option('--language <name>', 'the language of piped code or of one file, such as python or ts; found if not given')
    .option('--root <folder>', "the project's folder, for its rules and look-ups; nothing outside it is read")
    .option('--request <file>', 'a request as JSON, or - for standard input; options override it')
    .optionsGroup('How to review it:')
    .option('--task <text>', 'what the code is meant to do')
    .addOption(new Option('--domain <domain>', 'the checklist to use; found if not given').choices(Domain.options))
    .option('--passes <n>', `the most passes to make, from 1 to ${MAX_PASSES} (default: 2)`, numberFrom(1, MAX_PASSES))
    .addOption(
      new Option(
        '--effort <effort>',
        "how many reviewers, and how long they think; the team's, or else standard",
      ).choices(Effort.options),
    )
    .option('--agents <names>', 'reviewers by name, with commas between', commaList)
    .option('--max-time <seconds>', 'stop after this much work, blockers first; run it again to go on', numberFrom(1))
    .option('--trust-model', 'skip the model check')
    .option('--no-cache', 'ask the model afresh, even what an earlier review has asked')
    .option('--seed <n>', 'another seed gives another sample of the model', wholeNumber)
    .option('--prove', 'run a program for each finding, and the test command, in a sandbox with no network')
    .optionsGroup('Edits:')
    .option('--no-revise', 'report findings, and propose no edits')
    .option('--write', 'apply the accepted edits to the files')
    .option('--test-command <command>', 'run this on a copy, before and after each edit; it runs model-written code')
    .option('--test-timeout <seconds>', 'the time limit of each test run (default: 300)', numberFrom(1))
    .optionsGroup('Output:')
    .addOption(formatOption())
    .addOption(failOnOption().conflicts('dryRun'))
    .addOption(new Option('--dry-run', 'print what would be reviewed, and load no model').conflicts('write'))

export type ReviewFlags = ReturnType<ReturnType<typeof commandWithReviewOptions>['opts']>
