// What a round shows, in the chat's column or across the window.
import { useState } from 'react'
import type { ChatDecision, Round, TurnRef, TurnView } from '../../../generated'
import { Badge, Button, Checkbox, call, Notice, Problem, useAction, useText } from '../../frame'
import { Warnings } from '../verdict/parts'
import { useWords } from '../verdict/words'
import { Adopt, hasWork } from './adopt'
import { Card } from './card'
import { Discard } from './discard'
import { useFocusWhenReady } from './focus'
import { useRankOrder } from './order'
import { Question } from './question'
import { Ruling } from './ruling'
import { stateOf } from './state'
import { text } from './text'

const TONES = {
  waiting: 'warn',
  running: 'info',
  finished: 'neutral',
  cancelled: 'neutral',
  interrupted: 'warn',
  invalid: 'error',
  cost_limit: 'warn',
  adopted: 'success',
  discarded: 'neutral',
} as const

export function Board({
  turn,
  view,
  round,
  isGate,
  onWiden,
}: {
  turn: TurnRef
  view: TurnView
  round: Round
  isGate: boolean
  onWiden?(): void
}) {
  const t = useText(text)
  const words = useWords()
  const { run, busy, error } = useAction()
  // An error is out of date once the round has moved on, as after an adoption that outlived its sidecar.
  const [actedIn, setActedIn] = useState<string>()
  const { adoption, procedure } = round
  const state = stateOf(view, round)
  const { cards, isRanked, isByRank, setByRank } = useRankOrder(round, view)
  const isLive = state === 'running' || state === 'waiting'
  const isOpen = !isLive && state !== 'adopted' && state !== 'discarded'
  // DSH focuses its composer when the gate lifts, which may be before or after the round shows the decision.
  const isDecided = actedIn !== round.state && (isOpen || !isGate)
  const outcome = useFocusWhenReady(isDecided || error !== undefined)
  const decide = async (decision: ChatDecision) => {
    setActedIn(round.state)
    const answer = await run(() => call('chat.decide', { turn, decision }))
    // The button has gone, and a refusal may be below the fold. A discarded round has nothing to tell.
    if (decision.kind !== 'discard' || answer === undefined) outcome.request()
  }
  const stop = (label: string | null) => {
    setActedIn(round.state)
    run(() => call('chat.stop', { turn, label }))
  }
  const baseTests = round.base_check.tests

  return (
    <div className="dshx-stack">
      <header className="dshx-row">
        <Badge tone={TONES[state]}>{t(`state.${state}`)}</Badge>
        <span className="dshx-grow dshx-muted dshx-chat-base" title={round.id}>
          {round.base && t('base', { commit: round.base.slice(0, 7) })}
          {procedure.check && (
            <>
              {' · '}
              <code className="dshx-code">{procedure.check}</code>
              {round.base_check.status === 'failed' &&
                ` ${baseTests ? t('failsOnBaseWith', { counts: words.counts(baseTests) }) : t('failsOnBase')}`}
            </>
          )}
          {view.blind && ` · ${t('hidden')}`}
        </span>
        {isLive && (
          <Button guarded onClick={() => stop(null)}>
            {t(view.question ? 'doNotAdopt' : 'stopAll')}
          </Button>
        )}
        {isOpen && <Discard busy={busy} onDiscard={() => decide({ kind: 'discard' })} />}
        {onWiden && !view.question && <Button onClick={onWiden}>{t('wide')}</Button>}
      </header>
      {view.question && <Question session={turn.session} question={view.question} />}
      {state === 'running' && !round.id && (
        <Notice tone="info" action={<progress aria-label={t('starting')} />}>
          {t('starting')}
        </Notice>
      )}
      <Warnings of={round.warnings} />
      {!isLive && view.ruling && (
        <div className="dshx-row">
          <Ruling of={view.ruling} />
          {isRanked && <Checkbox label={t('byRank')} checked={isByRank} onChange={setByRank} />}
        </div>
      )}
      {!view.question && (
        <div className="dshx-chat-cards">
          {cards.map(({ run: candidate, shown }) => (
            <Card key={candidate.label} turn={turn} round={round} run={candidate} view={shown}>
              {isLive && round.id && candidate.phase !== 'done' && (
                <Button guarded onClick={() => stop(candidate.label)}>
                  {t('stop')}
                </Button>
              )}
              {isOpen && hasWork(candidate) && (
                <Adopt run={candidate} isWinner={shown.is_winner} busy={busy} decide={decide}>
                  {t('adopt')}
                </Adopt>
              )}
            </Card>
          ))}
        </div>
      )}
      <div ref={outcome.target} tabIndex={-1} className="dshx-stack dshx-chat-outcome">
        {adoption && (
          <Notice
            tone="success"
            action={
              view.can_undo && (
                <Button guarded disabled={busy} onClick={() => decide({ kind: 'undo' })}>
                  {t('undo')}
                </Button>
              )
            }
          >
            {[
              t('adoptedAs', { label: adoption.label.toUpperCase(), commit: adoption.commit?.slice(0, 7) ?? '' }),
              ...adoption.notes,
            ].join('\n')}
          </Notice>
        )}
        {error && actedIn === round.state && <Problem>{error}</Problem>}
      </div>
    </div>
  )
}
