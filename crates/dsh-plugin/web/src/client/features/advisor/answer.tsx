// DSH shows a command's answer in the chat, which a session has only from its first message.
import { useState } from 'react'
import type { AdvisorAnswered } from '../../../generated'
import { Button, Notice, type SessionProps, usePush, useText } from '../../frame'
import { Quoting } from './runs'
import { text } from './text'

export function CommandAnswer({ sessionId, useSessions }: SessionProps) {
  const t = useText(text)
  const isBlank = useSessions((list) => list.byId[sessionId]?.blank)
  const [answer, setAnswer] = useState<AdvisorAnswered>()
  usePush('advisor.answered', (next) => next.session === sessionId && setAnswer(next))
  if (!isBlank || answer?.session !== sessionId) return null
  const dismiss = (
    <Button variant="ghost" aria-label={t('dismiss')} onClick={() => setAnswer(undefined)}>
      ✕
    </Button>
  )
  return (
    <div className="dshx dshx-dock dshx-advisor dshx-advisor-answer">
      <Notice tone={answer.is_error ? 'error' : 'neutral'} action={dismiss}>
        <Quoting text={answer.text} />
      </Notice>
    </div>
  )
}
