import { mergeConfig } from 'vite'
import cli from './vite.cli.config.ts'

// Built as the command is, so that it measures the same code. A run of hours may still be using the last build's files.
export default mergeConfig(cli, {
  build: { outDir: 'out/eval', emptyOutDir: false, rolldownOptions: { input: { eval: 'bench/eval/main.ts' } } },
})
