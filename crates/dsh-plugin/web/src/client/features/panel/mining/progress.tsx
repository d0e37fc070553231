// Mining as it runs, and what it found.
import type { MiningProgress } from '../../../../generated'
import { Badge, Button, call, Problem, useAction, useText } from '../../../frame'
import { Refusal } from '../../verdict/refusal'
import { runSuite } from '../trial/draft'
import { Found } from './result'
import { text } from './text'

export const isMining = ({ stage }: MiningProgress) =>
  ['reading', 'trying', 'writing', 'stopping'].includes(stage)

export function Mining({ mining }: { mining: MiningProgress }) {
  const t = useText(text)
  const { run, busy, error } = useAction()
  const { asked, stage, check, commits, done, total, kept, recent, result, refusal } = mining
  const { folder, file } = asked.form
  const isRunning = isMining(mining)
  const again = (is_unconfined: boolean) =>
    run(async () => {
      // dshx.toml has changed meanwhile, and the form asks about it.
      if (await call('panel.mine', { ...asked, is_unconfined })) await call('panel.dismiss_mining', null)
    })
  const facts = [
    t(`stage.${stage}`),
    result && t('found', { n: result.tasks.length, commits }),
    !result && check !== null && t('done', { done, total }),
    !result && check !== null && t('kept', { n: kept }),
  ]
  const problem = mining.error ?? error

  return (
    <section className="dshx-stack" aria-label={t('progress')}>
      <div className="dshx-row">
        <div className="dshx-panel-heading">
          <h2 className="dshx-clip" title={folder}>
            {file}
          </h2>
          <div className="dshx-muted" role="status">
            {facts.filter(Boolean).join(' · ')}
          </div>
        </div>
        <div className="dshx-row">
          {isRunning && (
            <Button
              variant="danger"
              disabled={stage === 'stopping'}
              onClick={() => run(() => call('panel.stop_mining', null))}
            >
              {t('stop')}
            </Button>
          )}
          {stage === 'stopped' && (
            <Button guarded variant="primary" disabled={busy} onClick={() => again(asked.is_unconfined)}>
              {t('resume')}
            </Button>
          )}
          {result && result.tasks.length > 0 && (
            <Button variant="primary" onClick={() => run(() => runSuite(folder, file))}>
              {t('runTrial')}
            </Button>
          )}
          {!isRunning && (
            <Button guarded onClick={() => run(() => call('panel.dismiss_mining', null))}>
              {t('backToForm')}
            </Button>
          )}
        </div>
      </div>
      {isRunning && (
        <progress aria-label={t('progress')} max={total || 1} value={check === null ? undefined : done} />
      )}
      {refusal && (
        <div className="dshx-chat-question dshx-stack" role="alert">
          <Refusal
            refusal={refusal}
            busy={busy}
            onWaive={refusal.kind === 'no_sandbox' ? () => again(true) : undefined}
          />
        </div>
      )}
      {problem && <Problem>{problem}</Problem>}
      {check !== null && (
        <div className="dshx-muted dshx-panel-dialog">
          {t('checkedBy')} <code className="dshx-code">{check}</code>
        </div>
      )}
      {result ? (
        <Found result={result} commits={commits} file={file} />
      ) : (
        <ul className="dshx-panel-list">
          {recent.map(({ commit, subject, why }) => (
            <li key={commit} className="dshx-panel-item">
              <span className="dshx-grow">
                <b className="dshx-clip">{subject}</b>
                <small>{why ? `${commit} · ${why}` : commit}</small>
              </span>
              <Badge tone={why ? 'neutral' : 'success'}>{t(why ? 'dropped' : 'task')}</Badge>
            </li>
          ))}
        </ul>
      )}
      {isRunning && <p className="dshx-muted">{t('goesOn')}</p>}
    </section>
  )
}
