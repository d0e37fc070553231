// The trial that the panel runs, from its start to its result.
import type { TrialProgress, Waiver } from '../../../../generated'
import { Button, call, format, Problem, useAction, useText } from '../../../frame'
import { Refusal } from '../../verdict/refusal'
import { showReport } from '../state'
import { text as panelText } from '../text'
import { GoOn } from './go-on'
import { Result, useTally } from './result'
import { text } from './text'

export function Progress({ progress }: { progress: TrialProgress }) {
  const t = useText(text)
  const shared = useText(panelText)
  const { run, busy, error } = useAction()
  const { stage, trial, refusal, launch, left_ms } = progress
  const hasEnded = stage === 'ended'
  const tally = useTally(trial)
  const facts = [
    hasEnded && trial ? shared(`state.${trial.state}`) : t(`stage.${stage}`),
    ...tally,
    stage === 'running' && left_ms !== null && t('left', { time: format.duration(left_ms) }),
  ]
  const problem = progress.error ?? error
  const refused = launch.kind === 'resume' && (progress.error || refusal) ? launch.asked : undefined
  const startWithout = (waiver: Waiver) =>
    run(async () => {
      const waivers = [...launch.asked.waivers, waiver]
      if (launch.kind === 'resume') return call('panel.resume', { ...launch.asked, waivers })
      // Its commands have changed meanwhile, and the form asks about them.
      if (await call('panel.start', { ...launch.asked, waivers })) return call('panel.dismiss', null)
    })

  return (
    <section className="dshx-stack" aria-label={t('progress')}>
      <div className="dshx-row">
        <div className="dshx-panel-heading">
          <h2 className="dshx-clip">{trial?.title || shared('tab.trial')}</h2>
          <div className="dshx-muted" role="status">
            {facts.filter(Boolean).join(' · ')}
          </div>
        </div>
        <div className="dshx-row">
          {trial && (hasEnded || trial.made > 0) && (
            <Button
              variant={hasEnded && !trial.can_resume ? 'primary' : 'outline'}
              onClick={() => showReport({ kind: 'record', id: trial.id })}
            >
              {t(hasEnded ? 'openReport' : 'reportSoFar')}
            </Button>
          )}
          {trial && hasEnded && <GoOn trial={trial} refused={refused} />}
          <Button
            guarded
            variant={hasEnded ? 'outline' : 'danger'}
            disabled={stage === 'stopping'}
            onClick={() => run(() => call(hasEnded ? 'panel.dismiss' : 'panel.cancel', null))}
          >
            {t(!hasEnded ? 'cancel' : trial ? 'another' : 'backToForm')}
          </Button>
        </div>
      </div>
      {!hasEnded && (
        <progress
          aria-label={t('progress')}
          max={trial?.planned || 1}
          value={trial ? trial.made + trial.lost : undefined}
        />
      )}
      {refusal && (
        <div className="dshx-chat-question dshx-stack" role="alert">
          <Refusal refusal={refusal} busy={busy} onWaive={startWithout} />
        </div>
      )}
      {problem && <Problem>{problem}</Problem>}
      {trial && <Result trial={trial} />}
      {!hasEnded && <p className="dshx-muted">{t('goesOn')}</p>}
    </section>
  )
}
