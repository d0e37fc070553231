// The Advisor button and its panel. Each control sends the slash command that does the same.
import { useState } from 'react'
import type { AdvisorView } from '../../../generated'
import {
  Badge,
  Button,
  call,
  format,
  Notice,
  Popover,
  type SessionProps,
  Tabs,
  useAction,
  useText,
} from '../../frame'
import { type Change, Policy, Tools } from './policy'
import { History, Quoting } from './runs'
import { text } from './text'
import { useLiveView } from './view'

const TABS = ['history', 'policy', 'tools', 'openItems'] as const

export function AdvisorButton({ sessionId }: SessionProps) {
  const t = useText(text)
  const { data: view, error } = useLiveView(sessionId)
  if (!view && !error) return null
  const isRunning = view?.status.runs.some((run) => run.status === 'running')
  const trigger = (
    <>
      <Lamp />
      <span className="dshx-header-label">{t(isRunning ? 'advising' : 'advisor')}</span>
      {view?.status.consultations || ''}
    </>
  )
  return (
    <span className="dshx dshx-advisor-button">
      <Popover label={t('advisor')} trigger={trigger} active={isRunning} width={580}>
        {error ? <Notice tone="error">{error}</Notice> : view && <Panel view={view} />}
      </Popover>
    </span>
  )
}

function Lamp() {
  return (
    <svg
      width="14"
      height="14"
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      strokeWidth="1.3"
      aria-hidden="true"
    >
      <path d="M6 11.5v-1.2a4.5 4.5 0 1 1 4 0v1.2zM6.2 14h3.6" strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  )
}

function Panel({ view }: { view: AdvisorView }) {
  const t = useText(text)
  const { status, root: session } = view
  const [tab, setTab] = useState<(typeof TABS)[number]>(status.runs.length > 0 ? 'history' : 'policy')
  const action = useAction()
  const change: Change = (name, input) => action.run(() => call('advisor.command', { session, name, input }))
  const idle = (!status.enabled || !status.route) && (
    <Notice tone="info">
      <Quoting text={t(status.enabled ? 'noRoute' : 'isOff')} />
    </Notice>
  )
  // With profiles, choosing another one here may be the way out.
  const hasMore = status.runs.length > 0 || (status.enabled && status.profiles.length > 0)
  if (idle && !hasMore) return idle
  const cap = status.max_cost_usd === null ? '' : ` / ${format.money(status.max_cost_usd)}`
  const known = format.money(status.cost_usd)
  const partial = status.cost_usd === null ? t('unknown') : t('atLeast', { cost: known })
  const figures = [
    [t('score'), `${status.score} / ${status.threshold}`],
    [t('consultations'), `${status.consultations} / ${status.max_consultations}`],
    [t('advisorTokens'), format.tokens(status.tokens)],
    [t('advisorCost'), (status.unpriced ? partial : known) + cap],
  ]
  return (
    <div className="dshx-stack dshx-advisor">
      {idle}
      <div className="dshx-row">
        <strong className="dshx-grow dshx-clip">{status.route}</strong>
        <Badge>{t(`mode.${status.mode.value}`)}</Badge>
        <Button variant="ghost" onClick={() => change('advisor', 'reset')}>
          {t('reset')}
        </Button>
      </div>
      <dl className="dshx-advisor-figures">
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {status.unpriced > 0 && (
        <small className="dshx-muted">{t('unpriced', { count: status.unpriced })}</small>
      )}
      {view.reasons.map((reason) => (
        <small key={reason} className="dshx-muted">
          <Quoting text={reason} />
        </small>
      ))}
      {action.error && <Notice tone="error">{action.error}</Notice>}
      <Tabs<(typeof TABS)[number]>
        label={t('advisor')}
        tabs={TABS.map((id) => ({ id, label: t(id) }))}
        value={tab}
        onChange={setTab}
      >
        {tab === 'history' && <History view={view} />}
        {tab === 'policy' && <Policy status={status} change={change} />}
        {tab === 'tools' && <Tools session={session} status={status} change={change} />}
        {tab === 'openItems' && <OpenItems view={view} />}
      </Tabs>
    </div>
  )
}

function OpenItems({ view }: { view: AdvisorView }) {
  const t = useText(text)
  const { obligations } = view.status
  if (obligations.length === 0) return <p className="dshx-muted">{t('noItems')}</p>
  return (
    <div className="dshx-stack">
      {obligations.map((item) => (
        <div key={item.id} className="dshx-advice">
          <div className="dshx-row">
            <span className="dshx-grow">
              <code>{item.check}</code>
            </span>
            <Badge tone={item.state === 'closed' ? 'success' : 'warn'}>{t(`item.${item.state}`)}</Badge>
          </div>
          {[item.summary, item.disposition, item.correction].filter(Boolean).map((line) => (
            <p key={line} className="dshx-muted">
              {line}
            </p>
          ))}
        </div>
      ))}
    </div>
  )
}
