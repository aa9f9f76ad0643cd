import { Command } from '@commander-js/extra-typings'

export const browserCommand = new Command('browser')
  .description("serve the app's window to a browser on this machine")
  .argument('[paths...]', 'files, folders or a repository to open')
  .option('--no-open', 'print the address, and open no tab')
  .action(async (paths, { open }) => {
    // Loaded late, so that the other commands do not pay for a web server.
    const { hostInBrowser } = await import('./host')
    await hostInBrowser(paths, { opensTab: open && process.stdout.isTTY === true })
  })
