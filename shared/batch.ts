// Every host has it, but this folder is compiled with no host's types.
declare function setTimeout(run: () => void, delayMs: number): unknown

/** Gathers items and hands them on in order, at most once in `intervalMs`. */
export function batched<Item>(intervalMs: number, send: (items: Item[]) => void): (item: Item) => void {
  const waiting: Item[] = []
  return (item) => {
    if (waiting.push(item) === 1) setTimeout(() => send(waiting.splice(0)), intervalMs)
  }
}
