import { defineConfig } from 'vitest/config'

const withRealModels = (name: string, groupOrder: number) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    // Two model jobs on the same cores are hundreds of times slower than one after the other.
    fileParallelism: false,
    sequence: { groupOrder },
    testTimeout: 300_000,
    hookTimeout: 600_000,
  },
})

const onAllCores = (name: string) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
})

export default defineConfig({
  test: {
    projects: [
      onAllCores('unit'),
      // These start many processes, or need the sandbox, Python or Go.
      onAllCores('system'),
      withRealModels('model', 1),
      // These load a model many times, or need the hub, llama-server or the test data.
      withRealModels('integration', 2),
    ],
  },
})
