// A trial as it runs, a row for each pair.
import type { TrialProgress, TrialRunState } from '../../../generated'
import { Badge, Button, call, format, Notice, useAction, useText } from '../../frame'
import { Notices, VerdictBadge } from '../verdict/parts'
import { useWords } from '../verdict/words'
import { showReport } from './state'
import { text } from './text'

const ARMS = ['baseline', 'candidate'] as const
const TONES = { completed: 'neutral', unfinished: 'error', lost: 'warn', pending: 'warn' } as const

function RunCell({ state }: { state: TrialRunState | undefined }) {
  const t = useText(text)
  const words = useWords()
  if (!state) return <span className="dshx-muted">{t('earlier')}</span>
  if (state.kind === 'waiting') return <span className="dshx-muted">–</span>
  if (state.kind === 'working') {
    return (
      <>
        <Badge tone="info">{t(`phase.${state.phase}`)}</Badge>{' '}
        <span className="dshx-muted">{t('toolCalls', { n: state.tool_calls })}</span>
        <code className="dshx-code dshx-clip">{state.activity}</code>
      </>
    )
  }
  const { standing, verdict, tests, notices } = state
  const facts = [tests && words.counts(tests), format.duration(state.wall_ms)]
  return (
    <>
      {standing === 'completed' && verdict !== 'not_run' ? (
        <VerdictBadge verdict={verdict} />
      ) : (
        <Badge tone={TONES[standing]}>{t(`result.${standing === 'pending' ? 'lost' : standing}`)}</Badge>
      )}{' '}
      <span className="dshx-muted">{facts.filter(Boolean).join(' · ')}</span>
      {state.failure && <small>{state.failure}</small>}
      {[...new Set(notices.map(words.notice))].map((line) => (
        <small key={line}>{line}</small>
      ))}
    </>
  )
}

export function Progress({ trial }: { trial: TrialProgress }) {
  const t = useText(text)
  const { run, error } = useAction()
  const { id, stage, runs } = trial
  const hasEnded = stage === 'ended'
  const done = runs.filter(({ state }) => state.kind === 'saved').length
  const pairs = [...new Set(runs.map(({ pair }) => pair))]
  const states = new Map(runs.map(({ pair, arm, state }) => [`${pair}:${arm}`, state]))
  const facts = [
    t(hasEnded && (!id || done < runs.length) ? 'stage.stopped' : `stage.${stage}`),
    id && t('runsDone', { done, total: runs.length }),
    stage === 'running' && trial.left_ms !== null && t('left', { time: format.duration(trial.left_ms) }),
    trial.spent_usd !== null && t('spent', { usd: format.money(trial.spent_usd) }),
  ]
  const problem = trial.error ?? error

  return (
    <section className="dshx-stack" aria-label={t('progress')}>
      <div className="dshx-row">
        <div className="dshx-grow">
          <h2 className="dshx-clip">{trial.title || t('tab.trial')}</h2>
          <div className="dshx-muted" role="status">
            {facts.filter(Boolean).join(' · ')}
          </div>
        </div>
        {id && done > 0 && (
          <Button
            variant={hasEnded ? 'primary' : 'outline'}
            onClick={() => showReport({ kind: 'record', id })}
          >
            {t(hasEnded ? 'openReport' : 'reportSoFar')}
          </Button>
        )}
        <Button
          variant={hasEnded ? 'outline' : 'danger'}
          disabled={stage === 'stopping'}
          onClick={() => run(() => call(hasEnded ? 'panel.dismiss' : 'panel.cancel', null))}
        >
          {t(!hasEnded ? 'cancel' : id ? 'another' : 'backToForm')}
        </Button>
      </div>
      {(id || !hasEnded) && (
        <progress aria-label={t('progress')} max={runs.length || 1} value={id ? done : undefined} />
      )}
      {problem && <Notice tone="error">{problem}</Notice>}
      {trial.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <Notices of={trial.notices} />
      {id && (
        <table className="dshx-panel-runs">
          <thead>
            <tr>
              <th scope="col">{t('pair')}</th>
              {ARMS.map((arm) => (
                <th key={arm} scope="col">
                  {t(arm)} <code className="dshx-code">{trial[arm]}</code>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {pairs.map((pair) => (
              <tr key={pair}>
                <th scope="row">{pair}</th>
                {ARMS.map((arm) => (
                  <td key={arm}>
                    <RunCell state={states.get(`${pair}:${arm}`)} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {!hasEnded && <p className="dshx-muted">{t('goesOn')}</p>}
    </section>
  )
}
