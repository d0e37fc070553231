// A round under the message that started it.
import { useState } from 'react'
import type { ChatDecision, Round, TurnRef, TurnView } from '../../../generated'
import { Badge, Button, call, Dialog, Notice, type SessionProps, useAction, useText } from '../../frame'
import { Warnings } from '../verdict/parts'
import { useWords } from '../verdict/words'
import { Adopt } from './adopt'
import { Card } from './card'
import { Discard } from './discard'
import { useFocusAtEnd, useFocusWhenReady } from './focus'
import { Question } from './question'
import { Ruling } from './ruling'
import { useChat, useTurn } from './state'
import { text } from './text'

const TONES = {
  running: 'info',
  finished: 'neutral',
  cancelled: 'neutral',
  interrupted: 'warn',
  invalid: 'error',
  cost_limit: 'warn',
  adopted: 'success',
  discarded: 'neutral',
} as const

type NodeProps = SessionProps & { node: { id: string; data: string } }

export function RoundNode({ sessionId: session, node, inputActions }: NodeProps) {
  const chat = useChat(session)
  if (!chat?.messages.includes(node.id)) return null
  const restore = () => inputActions?.setDraft(node.data)
  return <Turn turn={{ session, message: node.id }} isGate={chat.gate === node.id} restore={restore} />
}

function Turn({ turn, isGate, restore }: { turn: TurnRef; isGate: boolean; restore(): void }) {
  const t = useText(text)
  const { view, error } = useTurn(turn, isGate)
  const [isWide, setWide] = useState(false)
  const section = useFocusAtEnd(typeof view?.revision === 'number', isGate)
  if (!view) return error ? <Notice>{t('unavailable', { error })}</Notice> : null
  const { round } = view
  if (!round) {
    return (
      <div className="dshx">
        <Button onClick={restore}>{t('restore')}</Button>
      </div>
    )
  }
  return (
    <section
      ref={section}
      tabIndex={-1}
      className="dshx dshx-chat-round"
      aria-label={t('switch')}
      data-dshx-round={view.revision === null ? round.state : 'running'}
    >
      <Board turn={turn} view={view} round={round} isGate={isGate} onWiden={() => setWide(true)} />
      {isWide && (
        <Dialog wide title={round.title || t('switch')} onClose={() => setWide(false)}>
          <Board turn={turn} view={view} round={round} isGate={isGate} />
        </Dialog>
      )}
    </section>
  )
}

function Board({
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
  const { adoption, candidates, procedure } = round
  const state = view.revision === null ? round.state : 'running'
  const isOpen = state !== 'running' && state !== 'adopted' && state !== 'discarded'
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
        {state === 'running' && <Button onClick={() => stop(null)}>{t('stopAll')}</Button>}
        {isOpen && <Discard busy={busy} onDiscard={() => decide({ kind: 'discard' })} />}
        {onWiden && <Button onClick={onWiden}>{t('wide')}</Button>}
      </header>
      {view.question && <Question session={turn.session} question={view.question} />}
      {state === 'running' && !round.id && !view.question && (
        <Notice tone="info" action={<progress aria-label={t('starting')} />}>
          {t('starting')}
        </Notice>
      )}
      <Warnings of={round.warnings} />
      {state !== 'running' && view.ruling && <Ruling of={view.ruling} />}
      <div className="dshx-chat-cards">
        {candidates.map((candidate, index) => {
          const shown = view.candidates[index]
          return (
            shown && (
              <Card key={candidate.label} turn={turn} round={round} run={candidate} view={shown}>
                {state === 'running' && round.id && candidate.phase !== 'done' && (
                  <Button onClick={() => stop(candidate.label)}>{t('stop')}</Button>
                )}
                {isOpen && candidate.capture && (
                  <Adopt run={candidate} isWinner={shown.is_winner} busy={busy} decide={decide} />
                )}
              </Card>
            )
          )
        })}
      </div>
      <div ref={outcome.target} tabIndex={-1} className="dshx-stack dshx-chat-outcome">
        {adoption && (
          <Notice
            tone="success"
            action={
              <Button disabled={busy} onClick={() => decide({ kind: 'undo' })}>
                {t('undo')}
              </Button>
            }
          >
            {[
              t('adoptedAs', { label: adoption.label.toUpperCase(), commit: adoption.commit.slice(0, 7) }),
              ...adoption.notes,
            ].join('\n')}
          </Notice>
        )}
        {error && actedIn === round.state && <Notice tone="error">{error}</Notice>}
      </div>
    </div>
  )
}
