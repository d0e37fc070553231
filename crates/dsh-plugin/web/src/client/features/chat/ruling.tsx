// Who is first in a round that has ended, by which rule, and under what confinement.
import type { Ruling as Words } from '../../../generated'

export function Ruling({ of: { ranking, caution, exposures } }: { of: Words }) {
  return (
    <div className="dshx-chat-ruling">
      <div>{ranking}</div>
      {caution && <div>{caution}</div>}
      {exposures.map((line) => (
        <small key={line}>{line}</small>
      ))}
    </div>
  )
}
