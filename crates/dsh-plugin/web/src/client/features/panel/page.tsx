import { Notice, Tabs, useCell, useQuery, useStatus, useText } from '../../frame'
import type { PageProps } from '../../frame/dsh'
import { text as statusText } from '../basics/text'
import { History } from './history'
import { Progress } from './progress'
import { Report } from './report'
import { Sessions } from './sessions'
import { go, place } from './state'
import { text } from './text'
import { TrialForm } from './trial'

export function Page(props: PageProps) {
  const t = useText(text)
  const why = useText(statusText)
  const status = useStatus()
  const { tab, report } = useCell(place)
  const { data: trial } = useQuery('panel.progress', null, 'panel.changed')
  if (report) return <Report source={report} />

  const tabs = (['history', 'sessions', 'trial'] as const).map((id) => ({
    id,
    label: id === 'trial' && trial && trial.stage !== 'ended' ? t('tab.running') : t(`tab.${id}`),
  }))
  return (
    <div className="dshx dshx-panel">
      <div className="dshx-panel-column">
        <h1>{t('title')}</h1>
        <p className="dshx-muted">{t('intro')}</p>
        {status.kind !== 'active' && status.kind !== 'starting' ? (
          <Notice tone="error">{why(status.kind, status)}</Notice>
        ) : (
          <Tabs label={t('title')} tabs={tabs} value={tab} onChange={go}>
            {tab === 'history' && <History />}
            {tab === 'sessions' && <Sessions />}
            {tab === 'trial' && trial && <Progress trial={trial} />}
            {tab === 'trial' && trial === null && <TrialForm {...props} />}
          </Tabs>
        )}
      </div>
    </div>
  )
}
