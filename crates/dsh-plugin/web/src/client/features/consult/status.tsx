// The bar above the composer: what each recent call is doing.
import { useEffect, useState } from 'react'
import type { ConsultStatus } from '../../../generated'
import { Badge, Button, format, type SessionProps, useQuery } from '../../frame'
import { useWords } from './words'

const TONES = {
  queued: 'neutral',
  running: 'info',
  fallback: 'warn',
  succeeded: 'success',
  failed: 'error',
  aborted: 'neutral',
} as const

const isLive = (call: ConsultStatus) => call.duration_ms === null

function useClock(ticking: boolean): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = ticking ? setInterval(() => setNow(Date.now()), 1000) : undefined
    return () => clearInterval(timer)
  }, [ticking])
  return now
}

export function StatusBar({ sessionId: session }: SessionProps) {
  const { t, label } = useWords()
  const calls =
    useQuery('consult.calls', { session }, 'consult.changed', (of) => of.session === session).data ?? []
  const live = calls.filter(isLive)
  const now = useClock(live.length > 0)
  const [open, setOpen] = useState(false)
  const [hiddenAt, setHiddenAt] = useState<string>()
  const newest = calls[0]
  if (!newest || (hiddenAt === newest.id && !live.length)) return null

  const shown = open ? calls : live.length ? live : [newest]
  return (
    <section className="dshx dshx-dock dshx-consult-bar" aria-label={t('calls')}>
      <ul aria-live="polite">
        {shown.map((call) => (
          <li key={call.id}>
            <div>
              <Badge tone={TONES[call.stage]}>{t(`stage.${call.stage}`)}</Badge>
              <strong>{label(call.role)}</strong>
              <span className="dshx-grow dshx-clip" title={call.question}>
                {open ? call.question : (call.answer ?? call.question)}
              </span>
              <small className="dshx-clip" aria-live="off">
                {call.agent} · {format.duration(call.duration_ms ?? Math.max(0, now - call.started_ms))}
                {call.cost_usd !== null && ` · ${format.money(call.cost_usd)}`}
              </small>
            </div>
            {open && call.answer && <p>{call.answer}</p>}
          </li>
        ))}
      </ul>
      <Button variant="ghost" aria-expanded={open} aria-label={t('calls')} onClick={() => setOpen(!open)}>
        {calls.length} {open ? '▾' : '▴'}
      </Button>
      {!live.length && (
        <Button variant="ghost" aria-label={t('dismiss')} onClick={() => setHiddenAt(newest.id)}>
          ✕
        </Button>
      )}
    </section>
  )
}
