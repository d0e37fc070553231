// A trial as it runs, a row for each pair.
import type { TrialCheck, TrialProgress, TrialRunState, Waiver } from '../../../generated'
import { Badge, Button, call, format, Notice, useAction, useText } from '../../frame'
import { text as chatText } from '../chat/text'
import { VerdictBadge, Warnings } from '../verdict/parts'
import { Refusal } from '../verdict/refusal'
import { useWords } from '../verdict/words'
import { showReport } from './state'
import { text } from './text'

const ARMS = ['baseline', 'candidate'] as const
const TONES = { completed: 'neutral', unfinished: 'error', lost: 'warn', pending: 'warn' } as const

function CheckLine({ title, check }: { title: string; check: TrialCheck }) {
  const chat = useText(chatText)
  const words = useWords()
  const { tests, failing, exit_code: code } = check
  const facts = [
    tests ? words.counts(tests) : code !== null && chat('exit', { code }),
    failing.length > 0 && chat('failing', { names: words.list(failing, tests?.failed) }),
  ].filter(Boolean)
  return facts.length > 0 && <small>{`${title} ${facts.join(' · ')}`}</small>
}

function RunCell({ state }: { state: TrialRunState | undefined }) {
  const t = useText(text)
  const chat = useText(chatText)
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
  const { standing, verdict, check, own_check, confinement, warnings } = state
  return (
    <>
      {standing === 'completed' && verdict !== 'not_run' ? (
        <VerdictBadge verdict={verdict} />
      ) : (
        <Badge tone={TONES[standing]}>{t(`result.${standing === 'pending' ? 'lost' : standing}`)}</Badge>
      )}{' '}
      <span className="dshx-muted">{format.duration(state.wall_ms)}</span>
      <CheckLine title={chat(own_check ? 'baseTests' : 'checkResult')} check={check} />
      {own_check && <CheckLine title={chat('ownTests')} check={own_check} />}
      {confinement && <small>{words.confinement(confinement)}</small>}
      {state.failure && <small>{state.failure}</small>}
      {warnings.map((line) => (
        <small key={line}>{line}</small>
      ))}
    </>
  )
}

export function Progress({ trial }: { trial: TrialProgress }) {
  const t = useText(text)
  const { run, busy, error } = useAction()
  const { id, stage, runs, refusal, refused } = trial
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
  const startWithout = (waiver: Waiver) =>
    run(async () => {
      if (!refused) return
      const unconfirmed = await call('panel.start', { ...refused, waivers: [...refused.waivers, waiver] })
      // dshx.toml has changed meanwhile, and the form asks about it.
      if (unconfirmed) await call('panel.dismiss', null)
    })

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
      {refusal && (
        <div className="dshx-chat-question dshx-stack" role="alert">
          <Refusal refusal={refusal} busy={busy} onWaive={refused ? startWithout : undefined} />
        </div>
      )}
      {problem && <Notice tone="error">{problem}</Notice>}
      <Warnings of={trial.warnings} />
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
