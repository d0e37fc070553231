import { useEffect, useRef } from 'react'
import { Notice, Tabs, useCell, useQuery, useStatus, useText } from '../../frame'
import type { PageProps } from '../../frame/dsh'
import { text as statusText } from '../basics/text'
import { useFolders } from './folders'
import { History } from './history'
import { Leaderboard } from './leaderboard'
import { NewMining } from './mining/form'
import { isMining, Mining } from './mining/progress'
import { Report } from './report'
import { Sessions } from './sessions'
import { go, panel, place, TABS, type Tab, takeOpener } from './state'
import { text } from './text'
import { NewTrial } from './trial/form'
import { Progress } from './trial/progress'

/** The lists stay while a report covers them, so that Back finds the row that it came from. */
function useWayBack(isCovered: boolean) {
  const lists = useRef<HTMLDivElement>(null)
  const wasCovered = useRef(isCovered)
  useEffect(() => {
    if (wasCovered.current && !isCovered) {
      const tab = lists.current?.querySelector<HTMLElement>('[role=tab][aria-selected=true]')
      ;(takeOpener() ?? tab)?.focus()
    }
    wasCovered.current = isCovered
  }, [isCovered])
  useEffect(() => {
    const leave = () => history.state?.dshxReport || go(place.value.tab)
    addEventListener('popstate', leave)
    return () => removeEventListener('popstate', leave)
  }, [])
  return lists
}

export function Page(props: PageProps) {
  const t = useText(text)
  const why = useText(statusText)
  const status = useStatus()
  const { tab, report } = useCell(place)
  const folders = useFolders(props)
  const lists = useWayBack(report !== undefined)
  const { data: trial, error } = useQuery('panel.progress', null, 'panel.changed')
  const mining = useQuery('panel.mining', null, 'panel.mining_changed')
  // A reload skips the clean-up, which is how the next page knows that the panel was open.
  useEffect(() => {
    panel.set({ isOpen: true })
    return () => panel.set({ isOpen: false })
  }, [])

  const isBusy: Partial<Record<Tab, boolean>> = {
    trial: Boolean(trial && trial.stage !== 'ended'),
    mining: Boolean(mining.data && isMining(mining.data)),
  }
  const tabs = TABS.map((id) => ({
    id,
    label: isBusy[id] ? t('tab.running', { tab: t(`tab.${id}`) }) : t(`tab.${id}`),
  }))
  return (
    <>
      {report && <Report source={report} />}
      <div ref={lists} className="dshx dshx-panel" hidden={report !== undefined}>
        <div className="dshx-panel-column">
          <h1>{t('title')}</h1>
          <p className="dshx-muted">{t('intro')}</p>
          {status.kind !== 'active' && status.kind !== 'starting' ? (
            <Notice tone="error">{why(status.kind, status)}</Notice>
          ) : (
            <Tabs label={t('title')} tabs={tabs} value={tab} onChange={go}>
              {tab === 'history' && <History isShown={!report} />}
              {tab === 'sessions' && <Sessions />}
              {tab === 'trial' && error && <Notice tone="error">{error}</Notice>}
              {tab === 'trial' && trial && <Progress progress={trial} />}
              {tab === 'trial' && trial === null && <NewTrial folders={folders} />}
              {tab === 'mining' && mining.error && <Notice tone="error">{mining.error}</Notice>}
              {tab === 'mining' && mining.data && <Mining mining={mining.data} />}
              {tab === 'mining' && mining.data === null && <NewMining folders={folders} />}
              {tab === 'leaderboard' && <Leaderboard folders={folders} />}
            </Tabs>
          )}
        </div>
      </div>
    </>
  )
}
