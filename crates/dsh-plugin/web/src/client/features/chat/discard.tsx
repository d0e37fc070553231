// Discarding drops paid work and cannot be undone, so it takes a second click.
import { useState } from 'react'
import { Button, useText } from '../../frame'
import { text } from './text'

export function Discard({ busy, onDiscard }: { busy: boolean; onDiscard(): void }) {
  const t = useText(text)
  const [isAsking, setAsking] = useState(false)
  // Keep takes the first button's place and focus, so that pressing twice discards nothing.
  return (
    <>
      {isAsking && (
        <Button variant="danger" disabled={busy} onClick={onDiscard}>
          {t('discardForGood')}
        </Button>
      )}
      <Button disabled={busy} onClick={() => setAsking(!isAsking)}>
        {t(isAsking ? 'keep' : 'discard')}
      </Button>
    </>
  )
}
