import { range } from 'es-toolkit'

/** For each extension, a function of eight lines with a fault that an analyser knows. */
export const FUNCTIONS: Record<string, (id: number) => string> = {
  py: (id) => `def total_${id}(orders, seen=[]):
    total = ${id}
    for order in orders:
        if order not in seen:
            seen.append(order)
            total += order.price
    return total

`,
  ts: (id) => `export function total${id}(prices: number[]): number {
  let total = ${id}
  for (const price of prices) {
    if (price !== NaN) total += price
  }
  return total
}

`,
  swift: (id) => `func total${id}(prices: [String]) -> Int {
    var total = ${id}
    for price in prices {
        total += Int(price)!
    }
    return total
}

`,
}

const LINES_IN_FUNCTION = 8

/** Files in three languages, each of which gains `added` lines: one function a hunk, between lines of context. */
export function generatedDiff(files: number, added: number): string {
  const languages = Object.entries(FUNCTIONS)
  const fileDiff = (file: number) => {
    const [extension, write] = languages[file % languages.length] ?? []
    const lines = (id: number) =>
      write?.(file * 1000 + id)
        .split('\n')
        .slice(0, LINES_IN_FUNCTION) ?? []
    const path = `src/part${Math.floor(file / 10)}/totals${file}.${extension}`
    const hunks = range(added / LINES_IN_FUNCTION).flatMap((hunk) => [
      `@@ -${hunk * 40 + 6},6 +${hunk * (40 + LINES_IN_FUNCTION) + 6},${6 + LINES_IN_FUNCTION} @@`,
      ...lines(hunk * 3)
        .slice(-3)
        .map((line) => ` ${line}`),
      ...lines(hunk * 3 + 1).map((line) => `+${line}`),
      ...lines(hunk * 3 + 2)
        .slice(0, 3)
        .map((line) => ` ${line}`),
    ])
    return [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`, ...hunks]
  }
  return `${range(files).flatMap(fileDiff).join('\n')}\n`
}

export const TABLES = (
  'orders invoices refunds coupons shipments parcels baskets tickets rentals deposits ' +
  'bookings licences payouts credits bundles vouchers returns pledges permits repairs'
).split(' ')

/** 200 lines of ordinary density, with nothing for an analyser to report. Each `shop` gives a different text. */
export const shopModule = (shop = 'shop'): string =>
  TABLES.map(
    (table) => `def total_${table}(db, customer, page=1):
    """Add up one page of a customer's ${table} in the ${shop}."""
    rows = db.execute("SELECT price, count FROM ${table} WHERE customer = ?", [customer])
    first_${table} = page * 20
    total = 0
    for price, count in list(rows)[first_${table} : first_${table} + 20]:
        total += price * count
    return round(total, 2)


`,
  ).join('')
