// Consultations, as the chat and the history show them.
import type { AdvisorRun, AdvisorVerdict, AdvisorView } from '../../../generated'
import { Badge, Button, format, Notice, openChild, useText } from '../../frame'
import { text } from './text'

const SEVERITY_TONES = { none: 'success', nit: 'info', concern: 'warn', blocker: 'error' } as const
const REVIEW_TONES = {
  passed: 'success',
  sent_back: 'neutral',
  unresolved: 'error',
  unreviewed: 'warn',
} as const

export function History({ view }: { view: AdvisorView }) {
  const t = useText(text)
  if (view.status.runs.length === 0) return <p className="dshx-muted">{t('noRuns')}</p>
  return <div className="dshx-stack">{cards(view, () => true).reverse()}</div>
}

export function cards(
  { status, run_reasons, run_errors }: AdvisorView,
  isShown: (run: AdvisorRun) => boolean,
) {
  return status.runs.flatMap((run, index) =>
    isShown(run) ? (
      <RunCard key={run.number} run={run} reasons={run_reasons[index] ?? []} error={run_errors[index]} />
    ) : (
      []
    ),
  )
}

function RunCard({ run, reasons, error }: { run: AdvisorRun; reasons: string[]; error?: string | null }) {
  const t = useText(text)
  const { verdict, child_session_id: child } = run
  const { input, cached, cache_write, output } = run.tokens
  const counts = [input, cached, cache_write, output].filter((count) => count !== null)
  const facts = [
    run.consultation_id,
    run.profile ? `${run.profile} (${run.route})` : run.route,
    run.elapsed_ms !== null && format.duration(run.elapsed_ms),
    counts.length > 0 && t('tokens', { n: format.tokens(counts.reduce((sum, count) => sum + count)) }),
    run.cost_usd === null ? counts.length > 0 && t('costUnknown') : format.money(run.cost_usd),
  ]
  return (
    <article className="dshx-advice" aria-label={`${t('advisor')} ${run.consultation_id}`}>
      <header className="dshx-row">
        <strong>{t('advisor')}</strong>
        <span className="dshx-muted dshx-grow">{t(`trigger.${run.trigger}`)}</span>
        {verdict && (
          <Badge tone={SEVERITY_TONES[verdict.severity]}>{t(`severity.${verdict.severity}`)}</Badge>
        )}
        {run.review && <Badge tone={REVIEW_TONES[run.review]}>{t(`review.${run.review}`)}</Badge>}
        {run.status !== 'answered' && (
          <Badge tone={run.status === 'running' ? 'info' : 'neutral'}>{t(`status.${run.status}`)}</Badge>
        )}
      </header>
      {(run.review === 'unresolved' || run.review === 'unreviewed') && (
        <Notice tone={REVIEW_TONES[run.review]}>{t(`warning.${run.review}`)}</Notice>
      )}
      {[run.question ?? [], reasons].flat().map((why) => (
        <p key={why} className="dshx-muted">
          <Quoting text={why} />
        </p>
      ))}
      {error && run.status !== 'cancelled' && (
        <p>
          <Quoting text={error} />
        </p>
      )}
      {verdict && <Verdict verdict={verdict} />}
      <footer className="dshx-row">
        <small className="dshx-muted dshx-grow">{facts.filter(Boolean).join(' · ')}</small>
        {child && (
          <Button variant="ghost" onClick={() => openChild(run.inherited_from ?? run.session, child)}>
            {t('openSession')}
          </Button>
        )}
      </footer>
    </article>
  )
}

function Verdict({ verdict }: { verdict: AdvisorVerdict }) {
  const t = useText(text)
  const parts = {
    diagnosis: [verdict.diagnosis],
    nextActions: verdict.next_actions,
    validation: verdict.validation_plan,
    assumptions: verdict.assumptions,
    evidence: verdict.evidence_used.map(({ reference }) => reference),
    changes: verdict.changes_made.map(({ paths, reason }) => `${paths.join(', ')}: ${reason}`),
  }
  return (
    <>
      <p>
        <Quoting text={verdict.summary} />
      </p>
      {verdict.recommended_next_action && (
        <p>
          <strong>{t('doFirst')}</strong> <Quoting text={verdict.recommended_next_action} />
        </p>
      )}
      <details>
        <summary>{t('details', { confidence: format.percent(verdict.confidence) })}</summary>
        <dl>
          {(Object.keys(parts) as (keyof typeof parts)[]).map((part) => {
            const items = [...new Set(parts[part].filter(Boolean))]
            return (
              items.length > 0 && (
                <div key={part}>
                  <dt>{t(part)}</dt>
                  {items.map((item) => (
                    <dd key={item}>
                      <Quoting text={item} />
                    </dd>
                  ))}
                </div>
              )
            )
          })}
        </dl>
      </details>
    </>
  )
}

/** Plain text, with what is between backticks set as code. Nothing else is interpreted. */
export function Quoting({ text }: { text: string }) {
  return (
    <>
      {[...text.matchAll(/`([^`\n]+)`|[^`]+|`/g)].map((match) =>
        match[1] ? <code key={match.index}>{match[1]}</code> : match[0],
      )}
    </>
  )
}
