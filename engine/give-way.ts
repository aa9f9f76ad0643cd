import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 15

let sliceEnd = 0

/** For between the steps of long work: the engine shares its thread with the window's main process. */
export async function giveWay(): Promise<void> {
  if (performance.now() < sliceEnd) return
  await setImmediate()
  sliceEnd = performance.now() + SLICE_MS
}

/** Like `map`, one item after another, giving way between them. */
export async function mapGently<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  for (const item of items) {
    await giveWay()
    results.push(await work(item))
  }
  return results
}
