// Taking a candidate's work with one click, or two if it holds a secret.
import { useState } from 'react'
import type { ChatAdoption, ChatDecision, Round, Run } from '../../../generated'
import { Button, useText } from '../../frame'
import { adoptionsOf } from './adopted'
import { text } from './text'

const PLAIN: Omit<ChatAdoption, 'label'> = {
  target: { kind: 'head' },
  message: null,
  paths: [],
  allow_secrets: false,
}

export const hasWork = (run: Run) => run.capture !== null && run.changes.files > 0
export const holdsSecret = (run: Run) => run.notices.some((notice) => notice.kind === 'holds_secret')

/** What one click would take of a candidate that has ended: its work, only its reply, or nothing. */
export function offerOf(run: Run, round: Round): 'work' | 'reply' | undefined {
  if (run.phase !== 'done') return undefined
  // After an adoption, only the same candidate's further work goes on top as a whole.
  const taken = adoptionsOf(round).filter((it) => it.kind !== 'reply')
  const isFurther = taken.every((it) => it.label === run.label && it.capture && it.capture !== run.capture)
  if (hasWork(run)) return isFurther ? 'work' : undefined
  const hasAnswered = run.capture !== null && run.outcome === 'completed' && run.reply !== ''
  return hasAnswered && !round.adoption ? 'reply' : undefined
}

interface AdoptProps {
  run: Run
  isWinner: boolean
  busy: boolean
  decide(decision: ChatDecision): void
  /** The button's label. */
  children: string
}

export function Adopt({ run, isWinner, busy, decide, children }: AdoptProps) {
  const t = useText(text)
  const [isAsking, setAsking] = useState(false)
  const adopt = (allow_secrets: boolean) =>
    decide({ kind: 'adopt', ...PLAIN, label: run.label, allow_secrets })
  // The first button cancels, so that pressing it twice commits no secret.
  return (
    <>
      <Button
        variant={isWinner && !holdsSecret(run) ? 'primary' : 'outline'}
        guarded
        disabled={busy}
        onClick={() => (holdsSecret(run) ? setAsking(!isAsking) : adopt(false))}
      >
        {isAsking ? t('cancel') : children}
      </Button>
      {isAsking && (
        <Button variant="danger" disabled={busy} onClick={() => adopt(true)}>
          {t('adoptWithSecret')}
        </Button>
      )}
    </>
  )
}
