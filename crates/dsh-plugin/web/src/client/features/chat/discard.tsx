// Discarding drops paid work and cannot be undone, so it takes a second click.
import { useState } from 'react'
import { Button, useText } from '../../frame'
import { text } from './text'

export function Discard({ busy, onDiscard }: { busy: boolean; onDiscard(): void }) {
  const t = useText(text)
  const [isAsking, setAsking] = useState(false)
  // The first button stays the same element, and so keeps the keyboard's focus.
  return (
    <>
      <Button variant="danger" disabled={busy} onClick={isAsking ? onDiscard : () => setAsking(true)}>
        {t(isAsking ? 'discardForGood' : 'discard')}
      </Button>
      {isAsking && <Button onClick={() => setAsking(false)}>{t('keep')}</Button>}
    </>
  )
}
