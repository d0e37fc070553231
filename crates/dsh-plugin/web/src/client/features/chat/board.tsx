// What a round shows, in the chat's column or across the window.
import { useState } from 'react'
import type { BoardView, ChatDecision, Round, TurnRef } from '../../../generated'
import { Badge, Button, Checkbox, call, Notice, Problem, useAction, useText } from '../../frame'
import { Warnings } from '../verdict/parts'
import { useWords } from '../verdict/words'
import { Adopt, hasWork, offerOf } from './adopt'
import { Adopted } from './adopted'
import { Card } from './card'
import { Cross } from './cross'
import { Dialogs, type Opened } from './dialogs'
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

function Base({ round, isBlind }: { round: Round; isBlind: boolean }) {
  const t = useText(text)
  const words = useWords()
  const { status, tests } = round.base_check
  return (
    <span className="dshx-grow dshx-muted dshx-chat-base" title={round.id}>
      {round.base && t('base', { commit: round.base.slice(0, 7) })}
      {round.procedure.check && (
        <>
          {' · '}
          <code className="dshx-code">{round.procedure.check}</code>
          {status === 'failed' &&
            ` ${tests ? t('failsOnBaseWith', { counts: words.counts(tests) }) : t('failsOnBase')}`}
        </>
      )}
      {isBlind && ` · ${t('hidden')}`}
    </span>
  )
}

interface BoardProps {
  turn: TurnRef
  view: BoardView
  round: Round
  isGate: boolean
  onWiden?(): void
}

export function Board({ turn, view, round, isGate, onWiden }: BoardProps) {
  const t = useText(text)
  const { run, busy, error } = useAction()
  const [opened, open] = useState<Opened>()
  // An error is out of date once the round has moved on, as after an adoption that outlived its sidecar.
  const [actedIn, setActedIn] = useState<string>()
  const stage = `${round.state} ${round.adoption?.adopted_ms}`
  const state = stateOf(view, round)
  const { cards, isRanked, isByRank, setByRank } = useRankOrder(round, view)
  const isLive = state === 'running' || state === 'waiting'
  const canStop = isLive && view.revision !== null
  const isKept = state !== 'discarded'
  const isOpen = !isLive && isKept && state !== 'adopted'
  // DSH focuses its composer when the gate lifts, which may be before or after the round shows the decision.
  const isDecided = actedIn !== stage && (isOpen || !isGate)
  const outcome = useFocusWhenReady(isDecided || error !== undefined)
  const decide = async (decision: ChatDecision) => {
    setActedIn(stage)
    const answer = await run(() => call('chat.decide', { turn, decision }))
    // The button has gone, and a refusal may be below the fold. A discarded round has nothing to tell.
    if (decision.kind !== 'discard' || answer === undefined) outcome.request()
  }
  const stop = (label: string | null) => {
    setActedIn(stage)
    run(() => call('chat.stop', { turn, label }))
  }
  const [first, second] = cards.filter((card) => card.run.capture).map((card) => card.run.label)

  return (
    <div className="dshx-stack">
      <header className="dshx-row">
        <Badge tone={TONES[state]}>{t(`state.${state}`)}</Badge>
        <Base round={round} isBlind={view.blind} />
        {canStop && (
          <Button guarded onClick={() => stop(null)}>
            {t(view.question ? 'cancel' : 'stopAll')}
          </Button>
        )}
        {isOpen && <Discard busy={busy} onDiscard={() => decide({ kind: 'discard' })} />}
        {onWiden && !view.question && <Button onClick={onWiden}>{t('wide')}</Button>}
      </header>
      {view.question && <Question session={turn.session} question={view.question} />}
      {state === 'running' && !round.id && <Progress>{t('starting')}</Progress>}
      {state === 'running' && round.is_cross_testing && <Progress>{t('crossTesting')}</Progress>}
      <Warnings of={round.warnings} />
      {view.failure && <Problem tone="warn">{view.failure}</Problem>}
      {!isLive && view.ruling && <Ruling of={view.ruling} />}
      {!isLive && view.cross && <Cross grid={view.cross} />}
      {!isLive && (
        <div className="dshx-row">
          {isKept && view.can_resume && (
            <Button onClick={() => open({ kind: 'resume' })}>{t('resume')}</Button>
          )}
          {isKept && <Button onClick={() => open({ kind: 'recheck' })}>{t('recheck')}</Button>}
          {isKept && second && (
            <Button onClick={() => open({ kind: 'files', label: second, from: first })}>
              {t('diffTwo')}
            </Button>
          )}
          <span className="dshx-grow" />
          {isRanked && <Checkbox label={t('byRank')} checked={isByRank} onChange={setByRank} />}
        </div>
      )}
      {!view.question && (
        <div className="dshx-chat-cards">
          {cards.map(({ run: candidate, shown }) => {
            const { label, phase } = candidate
            const offer = isKept && offerOf(candidate, round)
            return (
              <Card
                key={label}
                turn={turn}
                round={round}
                run={candidate}
                view={shown}
                isLive={isLive}
                open={open}
              >
                {canStop && round.id && phase !== 'done' && !candidate.turns.at(-1)?.outcome && (
                  <Button guarded onClick={() => stop(label)}>
                    {t('stop')}
                  </Button>
                )}
                {offer && (
                  <Adopt run={candidate} isWinner={shown.is_winner} busy={busy} decide={decide}>
                    {t(offer === 'work' ? 'adopt' : 'keepReply')}
                  </Adopt>
                )}
                {isKept && phase === 'done' && hasWork(candidate) && (
                  <Button onClick={() => open({ kind: 'adoption', label })}>{t('adoptOtherwise')}</Button>
                )}
                {isKept && !isLive && (
                  <Button onClick={() => open({ kind: 'follow_up', labels: [label] })}>
                    {t('followUp')}
                  </Button>
                )}
              </Card>
            )
          })}
        </div>
      )}
      <div ref={outcome.target} tabIndex={-1} className="dshx-stack dshx-chat-outcome">
        <Adopted
          round={round}
          busy={busy}
          onUndo={view.can_undo ? () => decide({ kind: 'undo' }) : undefined}
        />
        {error && actedIn === stage && <Problem>{error}</Problem>}
      </div>
      <Dialogs opened={opened} turn={turn} round={round} view={view} onClose={() => open(undefined)} />
    </div>
  )
}

function Progress({ children }: { children: string }) {
  return (
    <Notice tone="info" action={<progress aria-label={children} />}>
      {children}
    </Notice>
  )
}
