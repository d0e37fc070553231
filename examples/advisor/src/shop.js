import { addDays, allocate, limiter, memo } from './util.js'

/** @type {Record<string, number>} */
const PRICES = { mug: 1200, pot: 3000 }

/** @type {(cart: Map<string, number>) => number} */
export const quote = memo((cart) =>
  [...cart].reduce((sum, [item, count]) => sum + (PRICES[item] ?? 0) * count, 0),
)

/** @type {(cents: number, payers: number[]) => number[]} */
export const refund = (cents, payers) => allocate(-cents, payers)

/** @type {(files: string[], send: (file: string) => Promise<unknown>) => Promise<unknown[]>} */
export function uploadAll(files, send) {
  const limit = limiter(2)
  /** @param {string} file */
  const upload = (file) => limit(() => send(file)).catch(() => limit(() => send(file)))
  return Promise.all(files.map(upload))
}

/** @type {(first: Date, count: number) => Date[]} */
export const weekly = (first, count) => Array.from({ length: count }, (_, week) => addDays(first, 7 * week))

/** @param {string} name */
export const greet = (name) => `Helo, ${name}!`
