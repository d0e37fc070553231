// What a trial would take, shown before the button that pays for it.
import { useEffect, useState } from 'react'
import type { EstimateOf, PanelEstimate } from '../../../../generated'
import { format, Problem, useQuery, useText } from '../../../frame'
import { text } from './text'

const TYPING_MS = 300

interface Outlook {
  estimate?: PanelEstimate
  error?: string
  /** It is not yet that of the form as it stands. */
  isPending: boolean
}

export function useEstimate(of: EstimateOf | undefined): Outlook {
  const wanted = JSON.stringify(of)
  const [asked, setAsked] = useState(wanted)
  useEffect(() => {
    const timer = setTimeout(() => setAsked(wanted), TYPING_MS)
    return () => clearTimeout(timer)
  }, [wanted])
  const { data, error } = useQuery('panel.estimate', asked && JSON.parse(asked), 'settings.changed')
  const isPending = of !== undefined && (asked !== wanted || (data === undefined && error === undefined))
  return isPending || !of ? { isPending } : { estimate: data, error, isPending }
}

export function Estimate({
  outlook: { estimate, error, isPending },
  mayStop,
}: {
  outlook: Outlook
  mayStop?: boolean
}) {
  const t = useText(text)
  if (error) return <Problem tone="warn">{error}</Problem>
  if (!estimate) return isPending && <div className="dshx-panel-estimate dshx-muted">{t('estimating')}</div>
  const { tasks, runs, wall_ms, cost_usd, arms } = estimate
  const named = (some: typeof arms) => [...new Set(some.map((arm) => arm.agent))].join(t('comma'))
  const unknown = arms.filter((arm) => arm.history_runs === 0)
  const known = arms.filter((arm) => arm.history_runs > 0)
  const unpriced = known.filter((arm) => arm.cost_usd === null)
  const priced = arms.filter((arm) => arm.cost_usd !== null)
  const totals = [
    t(mayStop ? 'mayRun' : 'willRun', { n: runs }),
    tasks > 1 && t('taskCount', { n: tasks }),
    wall_ms !== null && t('about', { figure: format.duration(wall_ms) }),
    cost_usd !== null && t('about', { figure: format.money(cost_usd) }),
  ]
  const notes = [
    t('eachBilled'),
    unknown.length > 0 && t('noHistory', { names: named(unknown) }),
    unpriced.length > 0 && t('noPrice', { names: named(unpriced) }),
    priced.length > 0 &&
      priced.map((arm) => `${arm.agent} ${t('about', { figure: format.money(arm.cost_usd) })}`).join(' · '),
    known.length > 0 && t('fromHistory'),
  ]
  return (
    <section className="dshx-panel-estimate dshx-panel-facts" aria-label={t('estimate')}>
      <b>{totals.filter(Boolean).join(' · ')}</b>
      {notes.map((note) => note && <small key={note}>{note}</small>)}
    </section>
  )
}
