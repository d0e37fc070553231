// Says above the composer when dshx is off, was restarted, or cannot read its settings.
import { useState } from 'react'
import { Button, defineFeature, Notice, useQuery, useStatus, useText } from '../../frame'
import { text } from './text'

const SEEN_RESTART = 'dshx.seenRestart'

function StatusNotice() {
  const t = useText(text)
  const status = useStatus()
  const { data: problem } = useQuery('settings.problem', null, 'settings.changed')
  const [seen, setSeen] = useState(() => localStorage.getItem(SEEN_RESTART))
  const show = (notice: JSX.Element) => <div className="dshx-dock">{notice}</div>

  if (status.kind === 'starting') return null
  if (status.kind !== 'active') return show(<Notice tone="error">{t(status.kind, status)}</Notice>)
  if (problem) return show(<Notice tone="warn">{t('settings', { problem })}</Notice>)
  const restart = String(status.restartedAt)
  if (status.restartedAt === null || restart === seen) return null
  const dismiss = () => {
    localStorage.setItem(SEEN_RESTART, restart)
    setSeen(restart)
  }
  return show(
    <Notice tone="warn" action={<Button onClick={dismiss}>{t('dismiss')}</Button>}>
      {t('restarted')}
    </Notice>,
  )
}

export default defineFeature({
  name: 'basics',
  setup: (ui) => ui.slot('conversation.input.dock', { id: 'dshx-status', order: 10 }, StatusNotice),
})
