// The few figures that a page must write itself: a running clock, and totals that it reads from a chat's log.
// `figures.test.mjs` holds these to the answers of the Rust functions of the same names.

/** Stands for a figure that was not reported. Unknown is never zero. */
export const UNKNOWN = '–'

function known(write: (value: number) => string): (value: number | null | undefined) => string {
  return (value) => (value === null || value === undefined ? UNKNOWN : write(value))
}

export const duration = known((ms) => {
  if (ms < 1000) return `${Math.round(ms)}ms`
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`
  const seconds = Math.round(ms / 1000)
  const [large, small, units] =
    seconds < 3600 ? [seconds / 60, seconds % 60, 'ms'] : [seconds / 3600, (seconds / 60) % 60, 'hm']
  return `${Math.floor(large)}${units[0]} ${String(Math.floor(small)).padStart(2, '0')}${units[1]}`
})

export const tokens = known((count) => {
  if (count < 1000) return String(count)
  if (count < 999_950) return `${(count / 1e3).toFixed(1)}k`
  return count < 999_995_000 ? `${(count / 1e6).toFixed(2)}M` : `${(count / 1e9).toFixed(2)}B`
})

export const money = known((usd) => {
  if (usd === 0 || usd >= 1) return `$${usd.toFixed(2)}`
  return `$${usd.toFixed(usd < 0.001 ? 6 : 4)}`
})

export const percent = known((fraction) => `${Math.round(fraction * 100)}%`)
