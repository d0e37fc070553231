// The funnel from commits to tasks, and the tasks.
import type { FoundTask, FunnelStep, MiningResult } from '../../../../generated'
import { Badge, format, Notice, useText } from '../../../frame'
import { Warnings } from '../../verdict/parts'
import { text } from './text'

function Stage({
  name,
  count,
  share,
  isKept,
}: {
  name: string
  count: string
  share: number
  isKept?: boolean
}) {
  return (
    <span className="dshx-panel-stage" data-kept={isKept || undefined}>
      <span>{name}</span>
      <b>{count}</b>
      <i style={{ width: `${100 * share}%` }} />
    </span>
  )
}

function Loss({ step: { reason, dropped, commits }, of }: { step: FunnelStep; of: number }) {
  const t = useText(text)
  return (
    <details>
      <summary>
        <Stage name={reason} count={`−${dropped}`} share={dropped / of} />
      </summary>
      <ul>
        {commits.map(({ commit, subject, why }) => (
          <li key={commit}>
            <code className="dshx-code dshx-muted">{commit}</code> {subject}
            {why && <pre className="dshx-pre">{why}</pre>}
          </li>
        ))}
        {dropped > commits.length && (
          <li className="dshx-muted">{t('older', { n: dropped - commits.length })}</li>
        )}
      </ul>
    </details>
  )
}

function Task({ task: { name, fix, prompt, prompt_from, hidden, flags } }: { task: FoundTask }) {
  const t = useText(text)
  return (
    <details>
      <summary>
        <span className="dshx-row dshx-grow">
          <span>{name}</span>
          {flags.length > 0 && <Badge tone="warn">{t('flagged')}</Badge>}
        </span>
      </summary>
      <div className="dshx-stack">
        <Warnings of={flags} />
        <pre className="dshx-pre">{prompt}</pre>
        <div className="dshx-panel-facts">
          <small>{t('fix', { commit: fix })}</small>
          {prompt_from && <small>{t('promptFrom', { origin: prompt_from })}</small>}
          <small>{t('hidden', { files: hidden.join(', ') })}</small>
        </div>
      </div>
    </details>
  )
}

export function Found({ result, commits, file }: { result: MiningResult; commits: number; file: string }) {
  const t = useText(text)
  const { tasks, added, funnel, writer_cost_usd, warnings } = result
  const saved = [
    t(added === tasks.length ? 'saved' : 'savedSome', { file, n: added }),
    writer_cost_usd !== null && t('writerCost', { usd: format.money(writer_cost_usd) }),
  ]
  return (
    <>
      {tasks.length > 0 ? (
        <Notice tone="success">{saved.filter(Boolean).join(' ')}</Notice>
      ) : (
        <Notice tone="warn">{t('noTasks')}</Notice>
      )}
      <Warnings of={warnings} />
      <section className="dshx-panel-folds" aria-label={t('funnel')}>
        <h2>{t('funnel')}</h2>
        <Stage name={t('lookedAt')} count={String(commits)} share={1} />
        {funnel.map((step) => (
          <Loss key={step.reason} step={step} of={commits} />
        ))}
        <Stage isKept name={t('tasks')} count={String(tasks.length)} share={tasks.length / (commits || 1)} />
      </section>
      {tasks.length > 0 && (
        <section className="dshx-panel-folds" aria-label={t('tasks')}>
          <h2>{t('tasks')}</h2>
          {tasks.map((task) => (
            <Task key={task.name} task={task} />
          ))}
        </section>
      )}
    </>
  )
}
