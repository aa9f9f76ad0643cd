// Every host has it, but this folder is compiled with no host's types.
declare function setTimeout(run: () => void, delayMs: number): unknown

/** Gathers items and hands them on in order, at most once in `intervalMs` and `most` at a time. */
export function batched<Item>(
  intervalMs: number,
  send: (items: Item[]) => void,
  most = Infinity,
): (item: Item) => void {
  const waiting: Item[] = []
  const flush = () => {
    const items = waiting.splice(0, most)
    if (waiting.length > 0) setTimeout(flush, intervalMs)
    send(items)
  }
  return (item) => {
    if (waiting.push(item) === 1) setTimeout(flush, intervalMs)
  }
}
