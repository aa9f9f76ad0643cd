import { mergeConfig } from 'vite'
import cli from './vite.cli.config.ts'

// Built as the command is, so that it measures the same code.
export default mergeConfig(cli, {
  ssr: { external: ['@playwright/test'] },
  build: {
    outDir: 'out/bench',
    rolldownOptions: { input: { bench: 'bench/speed/main.ts', 'planning-process': 'bench/speed/planning-process.ts' } },
  },
})
