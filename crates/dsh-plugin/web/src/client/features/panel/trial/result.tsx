// How the arms of a trial did, so far or in the end.
import type { TrialView } from '../../../../generated'
import { format, Notice, useText } from '../../../frame'
import { Warnings } from '../../verdict/parts'
import { Interval } from '../interval'
import { text as panelText } from '../text'
import { ArmName, Grid } from './grid'
import { text } from './text'

/** Only runs that are data count as made: one that was stopped or could not work is still to make. */
export function useTally(trial: TrialView | null): string[] {
  const t = useText(text)
  if (!trial) return []
  const { made, planned, lost, spent_usd, max_cost_usd } = trial
  const [usd, limit] = [format.money(spent_usd), format.money(max_cost_usd)]
  const facts = [
    t('runsDone', { done: made, total: planned }),
    lost > 0 && t('lost', { n: lost }),
    spent_usd !== null && t(max_cost_usd === null ? 'spent' : 'spentOf', { usd, limit }),
  ]
  return facts.filter((fact) => fact !== false)
}

function Arms({ trial }: { trial: TrialView }) {
  const t = useText(text)
  const columns = ['passRate', 'costPerPass', 'timePerPass', 'spentColumn'] as const
  return (
    <table className="dshx-panel-table dshx-panel-cards" aria-label={t('arms')}>
      <thead>
        <tr>
          <th scope="col">{t('armColumn')}</th>
          {columns.map((column) => (
            <th key={column} scope="col">
              {t(column)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {trial.arms.map((arm) => (
          <tr key={arm.label}>
            <th scope="row">
              <ArmName arm={arm} />
            </th>
            <td data-label={t('passRate')} className="dshx-panel-wide">
              {format.percent(arm.rate)}{' '}
              <span className="dshx-muted">
                {arm.checked > 0 && t('passedOf', { passes: arm.passes, runs: arm.checked })}
                {arm.ci95 && ` · ${arm.ci95.map(format.percent).join('–')}`}
              </span>
              <Interval value={arm.rate} ci95={arm.ci95} scale={[0, 1]} />
            </td>
            <td data-label={t('costPerPass')}>{format.money(arm.cost_per_pass_usd)}</td>
            <td data-label={t('timePerPass')}>{format.duration(arm.wall_ms_per_pass)}</td>
            <td data-label={t('spentColumn')}>{format.money(arm.spent_usd)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}

export function Result({ trial }: { trial: TrialView }) {
  const t = useText(text)
  return (
    <>
      {trial.headline && <p className="dshx-panel-answer">{trial.headline}</p>}
      {trial.stopped_early && <Notice tone="info">{t('stoppedEarly')}</Notice>}
      <Warnings of={trial.warnings} />
      {trial.arms.some((arm) => arm.checked > 0) && (
        <>
          <Arms trial={trial} />
          <small className="dshx-muted">{t('armsNote')}</small>
        </>
      )}
      <Grid trial={trial} />
    </>
  )
}

export function StoredTrial({ trial }: { trial: TrialView }) {
  const shared = useText(panelText)
  const tally = useTally(trial)
  return (
    <div className="dshx-panel">
      <div className="dshx-panel-column dshx-stack">
        <div>
          <h2 className="dshx-clip">{trial.title}</h2>
          <div className="dshx-muted">{[shared(`state.${trial.state}`), ...tally].join(' · ')}</div>
        </div>
        <Result trial={trial} />
      </div>
    </div>
  )
}
