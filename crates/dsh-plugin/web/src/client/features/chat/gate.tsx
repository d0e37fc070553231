// The bar that waits for a decision. The chat scrolls to the last card, which may be a loser's, so
// the bar says who leads.
import { useState } from 'react'
import type { ChatDecision, ChatState, TurnRef } from '../../../generated'
import { Button, call, Problem, useAction, useText } from '../../frame'
import { VerdictBadge } from '../verdict/parts'
import { Adopt, offerOf } from './adopt'
import { Dialogs, type Opened } from './dialogs'
import { Discard } from './discard'
import { cardsOf } from './order'
import { modelOf } from './routes'
import { stateOf, useTurn } from './state'
import { text } from './text'

export function Gate({ turn, chat }: { turn: TurnRef; chat: ChatState }) {
  const t = useText(text)
  const { view } = useTurn(turn, chat.gate_version)
  const { run, busy, error } = useAction()
  const [opened, open] = useState<Opened>()
  const decide = (decision: ChatDecision) => run(() => call('chat.decide', { turn, decision }))
  const round = view?.round
  const isRunning = round ? stateOf(view, round) === 'running' : chat.is_running
  const cards = round && !isRunning ? cardsOf(round, view) : []
  const leaders = cards.filter(({ shown }) => shown.place?.rank === 1)
  const verdict = round?.procedure.check ? leaders[0]?.shown.verdict : undefined
  const labels = (leaders.length > 0 ? leaders : cards).map((card) => card.run.label)
  return (
    <div className="dshx dshx-dock dshx-chat-dock dshx-chat-gate" data-dshx-gate>
      <span className="dshx-grow" role="status">
        {isRunning ? t('gateRunning') : (view?.ruling?.ranking ?? t('gate'))}{' '}
        {verdict && <VerdictBadge verdict={verdict} />} {!isRunning && view?.ruling?.caution}
      </span>
      <span className="dshx-row">
        {leaders.map(({ run: leader, shown }) => {
          const offer = round && offerOf(leader, round)
          const label = leader.label.toUpperCase()
          const model = leaders.length === 1 && modelOf(leader.agent)
          return (
            offer && (
              <Adopt key={label} run={leader} isWinner={shown.is_winner} busy={busy} decide={decide}>
                {offer === 'reply'
                  ? t('keepLeader', { label })
                  : t('adoptLeader', { label }) + (model ? ` · ${model}` : '')}
              </Adopt>
            )
          )
        })}
        {labels.length > 0 && (
          <Button onClick={() => open({ kind: 'follow_up', labels })}>{t('followUp')}</Button>
        )}
        {!isRunning && <Discard busy={busy} onDiscard={() => decide({ kind: 'discard' })} />}
        {isRunning && chat.is_running && (
          <Button guarded onClick={() => run(() => call('chat.stop', { turn, label: null }))}>
            {t('stopAll')}
          </Button>
        )}
      </span>
      {error && <Problem>{error}</Problem>}
      {round && (
        <Dialogs opened={opened} turn={turn} round={round} view={view} onClose={() => open(undefined)} />
      )}
    </div>
  )
}
