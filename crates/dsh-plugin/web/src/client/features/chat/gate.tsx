// The bar that waits for a decision. The chat scrolls to the last card, which may be a loser's, so
// the bar says who leads.
import type { ChatDecision, TurnRef } from '../../../generated'
import { call, Problem, useAction, useText } from '../../frame'
import { VerdictBadge } from '../verdict/parts'
import { Adopt, hasWork } from './adopt'
import { Discard } from './discard'
import { modelOf } from './routes'
import { useTurn } from './state'
import { text } from './text'

export function Gate({ turn }: { turn: TurnRef }) {
  const t = useText(text)
  const { view } = useTurn(turn, true)
  const { run, busy, error } = useAction()
  const decide = (decision: ChatDecision) => run(() => call('chat.decide', { turn, decision }))
  const leaders = (view?.round?.candidates ?? []).flatMap((candidate, index) => {
    const shown = view?.candidates[index]
    return shown?.place?.rank === 1 ? [{ candidate, shown }] : []
  })
  const verdict = view?.round?.procedure.check ? leaders[0]?.shown.verdict : undefined
  return (
    <div className="dshx dshx-dock dshx-chat-dock dshx-chat-gate" data-dshx-gate>
      <span className="dshx-grow" role="status">
        {view?.ruling?.ranking ?? t('gate')} {verdict && <VerdictBadge verdict={verdict} />}{' '}
        {view?.ruling?.caution}
      </span>
      <span className="dshx-row">
        {leaders.map(({ candidate, shown }) => {
          const label = candidate.label.toUpperCase()
          const model = leaders.length === 1 && modelOf(candidate.agent)
          return (
            hasWork(candidate) && (
              <Adopt key={label} run={candidate} isWinner={shown.is_winner} busy={busy} decide={decide}>
                {t('adoptLeader', { label }) + (model ? ` · ${model}` : '')}
              </Adopt>
            )
          )
        })}
        <Discard busy={busy} onDiscard={() => decide({ kind: 'discard' })} />
      </span>
      {error && <Problem>{error}</Problem>}
    </div>
  )
}
