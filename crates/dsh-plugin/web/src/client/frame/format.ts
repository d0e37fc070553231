// Figures as the terminal writes them. Unknown is a dash, never zero.

function known(write: (value: number) => string): (value: number | null | undefined) => string {
  return (value) => (value === null || value === undefined ? '–' : write(value))
}

export const count = known((value) => String(Math.round(value)))

export const duration = known((ms) => {
  if (ms < 1000) return `${Math.round(ms)}ms`
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`
  const seconds = Math.round(ms / 1000)
  const [large, small, units] =
    seconds < 3600 ? [seconds / 60, seconds % 60, 'ms'] : [seconds / 3600, (seconds / 60) % 60, 'hm']
  return `${Math.floor(large)}${units[0]} ${String(Math.floor(small)).padStart(2, '0')}${units[1]}`
})

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })
export const tokens = known((value) => compact.format(value).replace('K', 'k'))

export const money = known((usd) => `$${usd.toFixed(usd < 1 ? 4 : 2)}`)

export const percent = known((fraction) => `${Math.round(fraction * 100)}%`)
