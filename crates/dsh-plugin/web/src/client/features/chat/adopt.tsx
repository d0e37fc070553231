// Adopting a result that holds a secret takes a second click.
import { useState } from 'react'
import type { ChatDecision, Run } from '../../../generated'
import { Button, useText } from '../../frame'
import { text } from './text'

export const hasWork = (run: Run) => run.capture !== null && run.changes.files > 0

export function Adopt({
  run,
  isWinner,
  busy,
  decide,
  children,
}: {
  run: Run
  isWinner: boolean
  busy: boolean
  decide(decision: ChatDecision): void
  /** The button's label. */
  children: string
}) {
  const t = useText(text)
  const [isAsking, setAsking] = useState(false)
  const { label } = run
  const holdsSecret = run.notices.some((notice) => notice.kind === 'holds_secret')
  // The first button cancels, so that a double click commits no secret.
  return (
    <>
      <Button
        variant={isWinner && !holdsSecret ? 'primary' : 'outline'}
        guarded
        disabled={busy}
        onClick={() => (holdsSecret ? setAsking(!isAsking) : decide({ kind: 'adopt', label }))}
      >
        {isAsking ? t('doNotAdopt') : children}
      </Button>
      {isAsking && (
        <Button
          variant="danger"
          disabled={busy}
          onClick={() => decide({ kind: 'adopt_with_secrets', label })}
        >
          {t('adoptWithSecret')}
        </Button>
      )}
    </>
  )
}
