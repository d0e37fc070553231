/**
 * Remembers the results of a pure function.
 * @type {<I extends unknown[], R>(compute: (...inputs: I) => R) => (...inputs: I) => R}
 */
export function memo(compute) {
  const known = new Map()
  return (...inputs) => {
    const key = JSON.stringify(inputs)
    if (!known.has(key)) known.set(key, compute(...inputs))
    return known.get(key)
  }
}

/**
 * Runs at most `size` jobs at a time.
 * @type {(size: number) => <R>(job: () => Promise<R>) => Promise<R>}
 */
export function limiter(size) {
  /** @type {((value?: unknown) => void)[]} */
  const waiting = []
  let free = size
  return async (job) => {
    if (free === 0) await new Promise((resume) => waiting.push(resume))
    else free--
    const result = await job()
    const next = waiting.shift()
    if (next) next()
    else free++
    return result
  }
}

/**
 * Whole shares in proportion to `weights`. What is left over goes to the first ones.
 * @type {(cents: number, weights: number[]) => number[]}
 */
export function allocate(cents, weights) {
  const whole = weights.reduce((sum, weight) => sum + weight, 0)
  const shares = weights.map((weight) => Math.trunc((cents * weight) / whole))
  const left = cents - shares.reduce((sum, share) => sum + share, 0)
  return shares.map((share, index) => share + (index < left ? 1 : 0))
}

/** @type {(date: Date, days: number) => Date} */
export const addDays = (date, days) => new Date(date.getTime() + days * 86_400_000)
