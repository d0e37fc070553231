// Adopting a result that holds a secret takes a second click.
import { useState } from 'react'
import type { ChatDecision, Run } from '../../../generated'
import { Button, useText } from '../../frame'
import { text } from './text'

export function Adopt({
  run,
  isWinner,
  busy,
  decide,
}: {
  run: Run
  isWinner: boolean
  busy: boolean
  decide(decision: ChatDecision): void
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
        disabled={busy}
        onClick={() => (holdsSecret ? setAsking(!isAsking) : decide({ kind: 'adopt', label }))}
      >
        {t(isAsking ? 'doNotAdopt' : 'adopt')}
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
