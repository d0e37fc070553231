import { addDays, allocate, limiter, memo } from './util.js'

const PRICES = { mug: 1200, pot: 3000 }

/** @param {Map<string, number>} cart */
export const quote = memo((cart) => [...cart].reduce((sum, [item, count]) => sum + PRICES[item] * count, 0))

export const refund = (cents, payers) => allocate(-cents, payers)

export function uploadAll(files, send) {
  const limit = limiter(2)
  const upload = (file) => limit(() => send(file)).catch(() => limit(() => send(file)))
  return Promise.all(files.map(upload))
}

export const weekly = (first, count) => Array.from({ length: count }, (_, week) => addDays(first, 7 * week))

export const greet = (name) => `Helo, ${name}!`
