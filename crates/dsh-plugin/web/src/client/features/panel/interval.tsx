interface IntervalProps {
  value: number | null
  ci95: [number, number] | null
  /** The ends of the axis. */
  scale: [number, number]
}

/** A dot on its interval. The figures stand beside it as text. */
export function Interval({ value, ci95, scale: [least, most] }: IntervalProps) {
  const at = (figure: number) => (100 * (figure - least)) / (most - least || 1)
  return (
    <span className="dshx-panel-interval" aria-hidden="true">
      {ci95 && <i style={{ left: `${at(ci95[0])}%`, right: `${100 - at(ci95[1])}%` }} />}
      {value !== null && <b style={{ left: `${at(value)}%` }} />}
    </span>
  )
}
