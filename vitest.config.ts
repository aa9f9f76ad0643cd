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

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/**/*.test.ts'],
          // The default leaves a core idle, which on two cores is half of them.
          maxWorkers: '100%',
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      withRealModels('model', 1),
      // These load a model many times, or need the hub, llama-server or the test data.
      withRealModels('integration', 2),
    ],
  },
})
