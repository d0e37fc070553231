// Who is first in a round that has ended, by which rule, and under what confinement.
import type { Round, TurnView } from '../../../generated'
import { useText } from '../../frame'
import { useWords } from '../verdict/words'
import { text } from './text'

export function Ruling({ view, round }: { view: TurnView; round: Round }) {
  const t = useText(text)
  const words = useWords()
  const capitals = (labels: string[]) => labels.map((label) => label.toUpperCase())
  const leaders = round.candidates.filter((_, index) => view.places[index]?.rank === 1)
  const labels = words.list(capitals(leaders.map(({ label }) => label)))
  const rule = round.decided_by && t(`rule.${round.decided_by}`)
  const isChecked = round.procedure.check !== null
  const hasPass = view.verdicts.includes('passed')

  function ruling(): string {
    if (isChecked && view.verdicts.every((it) => it === 'not_run')) return t('nobodyChecked')
    if (leaders.length === 0) return t(isChecked && !hasPass ? 'nobodyPassed' : 'nobodyRanked')
    if (leaders.length === 1) return t(rule ? 'first' : 'firstOfOld', { labels, rule })
    return t(rule ? 'tie' : 'allTie', { labels, rule })
  }
  return (
    <div className="dshx-chat-ruling">
      <div>{ruling()}</div>
      {leaders.length > 0 && !hasPass && <div>{t(isChecked ? 'noCleanPass' : 'unchecked')}</div>}
      {view.exposures
        .map(([exposure, whose]) => words.exposure(exposure, capitals(whose)))
        .map((line) => (
          <small key={line}>{line}</small>
        ))}
    </div>
  )
}
