import { defineConfig } from 'vitest/config'

/** A test that replaces a module needs modules of its own. */
const MOCKING = 'test/unit/**/*.mocking.test.ts'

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

const onAllCores = (name: string, more = {}) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 60_000,
    ...more,
  },
})

export default defineConfig({
  test: {
    projects: [
      // Loading the engine anew for each file would take a quarter of the run.
      onAllCores('unit', { isolate: false, exclude: [MOCKING], setupFiles: ['test/support/leave-no-trace.ts'] }),
      onAllCores('mocking', { include: [MOCKING] }),
      // These start many processes, or need the sandbox, Python or Go.
      onAllCores('system'),
      withRealModels('model', 1),
      // These load a model many times, or need the hub, llama-server or the test data.
      withRealModels('integration', 2),
    ],
  },
})
