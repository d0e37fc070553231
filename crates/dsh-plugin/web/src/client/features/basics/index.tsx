// Says above the composer when dshx is off, is limited by this DSH, was restarted, or cannot read its settings.
import { type ReactNode, useState } from 'react'
import { failureText, limitText } from '../../../status'
import { Button, defineFeature, Notice, Problem, useQuery, useStatus, useText } from '../../frame'
import { text } from './text'

/** Shown until the user has dismissed it for this `occasion`. */
function Once({ name, occasion, children }: { name: string; occasion: string; children: ReactNode }) {
  const t = useText(text)
  const key = `dshx.seen${name}`
  const [seen, setSeen] = useState(() => localStorage.getItem(key))
  if (occasion === seen) return null
  const dismiss = () => {
    localStorage.setItem(key, occasion)
    setSeen(occasion)
  }
  return (
    <div className="dshx-dock">
      <Notice tone="warn" action={<Button onClick={dismiss}>{t('dismiss')}</Button>}>
        {children}
      </Notice>
    </div>
  )
}

function StatusNotice() {
  const t = useText(text)
  const status = useStatus()
  const { data: problem } = useQuery('settings.problem', null, 'settings.changed')
  const show = (notice: ReactNode) => <div className="dshx-dock">{notice}</div>

  if (status.kind === 'starting') return null
  if (status.kind !== 'active') return show(<Notice tone="error">{t(status.kind, status)}</Notice>)
  if (problem) return show(<Problem tone="warn">{t('settings', { problem })}</Problem>)
  const { restartedAt, untestedDsh, limits = [], failedFeatures = [] } = status
  const aboutDsh = limits.map((limit) => limitText(limit, t))
  if (untestedDsh) aboutDsh.push(t('untested', { untestedDsh }))
  return (
    <>
      {failedFeatures.length > 0 &&
        show(<Notice tone="error">{failedFeatures.map((name) => failureText(name, t)).join(' ')}</Notice>)}
      {aboutDsh.length > 0 && (
        <Once name="Limits" occasion={JSON.stringify([untestedDsh, limits])}>
          {aboutDsh.map((line) => (
            <div key={line}>{line}</div>
          ))}
        </Once>
      )}
      {restartedAt !== null && (
        <Once name="Restart" occasion={String(restartedAt)}>
          {t('restarted')}
        </Once>
      )}
    </>
  )
}

export default defineFeature({
  name: 'basics',
  setup: (ui) => ui.slot('conversation.input.dock', { id: 'dshx-status', order: 10 }, StatusNotice),
})
