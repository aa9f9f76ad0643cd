import { afterAll, vi } from 'vitest'

// Test files share a process, so each undoes its stubs for the next.
afterAll(() => {
  vi.unstubAllEnvs()
  vi.useRealTimers()
})
