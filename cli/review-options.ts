import { Option } from '@commander-js/extra-typings'
import { EXPORTS, type ExportFormat } from '../engine/export/formats'
import { Domain, Effort, MAX_PASSES } from '../shared/request'
import { modelCommand, wholeNumber } from './model-options'

const commaList = (value: string) => value.split(',').map((item) => item.trim())

export const commandWithReviewOptions = () =>
  modelCommand('review')
    .description('review files, folders, diffs, a change in git, or code from standard input')
    .argument('[paths...]', 'files, folders or patches to review, or - for standard input')
    .addOption(
      new Option('--local', 'review staged, unstaged and untracked changes').conflicts(['staged', 'branch', 'pr']),
    )
    .addOption(new Option('--staged', 'review staged changes only').conflicts(['branch', 'pr']))
    .addOption(
      new Option('--branch [base]', 'review this branch since it left base (default: the default branch)').conflicts(
        'pr',
      ),
    )
    .option('--pr <n>', 'review a pull request, from local refs or else through gh', wholeNumber)
    .option('--root <folder>', "the project's folder, for its rules and look-ups; nothing outside it is read")
    .option('--request <file>', 'a request as JSON, or - for standard input; options override it')
    .option('--task <text>', 'what the code is meant to do')
    .addOption(new Option('--domain <domain>', 'the checklist to use; found if not given').choices(Domain.options))
    .option('--passes <n>', `the most passes to make, from 1 to ${MAX_PASSES} (default: 2)`, wholeNumber)
    .addOption(new Option('--effort <effort>', 'how many reviewers, and how long they think').choices(Effort.options))
    .option('--agents <names>', 'reviewers by name, with commas between', commaList)
    .option('--no-revise', 'report findings, and propose no edits')
    .option('--write', 'apply the accepted edits to the files')
    .option('--test-command <command>', 'run this on a copy, before and after each edit; it runs model-written code')
    .option('--test-timeout <seconds>', 'the time limit of each test run (default: 300)', wholeNumber)
    .option('--max-time <seconds>', 'stop after this much work, blockers first; the same command goes on', wholeNumber)
    .option('--trust-model', 'skip the model check')
    .option('--no-cache', 'ask the model afresh, even what an earlier review has asked')
    .option('--seed <n>', 'another seed gives another sample of the model', wholeNumber)
    .addOption(
      new Option('--format <format>', 'what to print')
        .choices(['text', ...(Object.keys(EXPORTS) as ExportFormat[])] as const)
        .default('text' as const),
    )
    .addOption(new Option('--dry-run', 'print what would be reviewed, and load no model').conflicts('write'))

export type ReviewFlags = ReturnType<ReturnType<typeof commandWithReviewOptions>['opts']>
