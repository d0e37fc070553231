// One candidate: all that `dshx show` tells of it.
import type { ReactNode } from 'react'
import type { CardView, Round, Run, TurnRef } from '../../../generated'
import { Badge, Button, format, Markdown, Notice, openChild, useText } from '../../frame'
import { VerdictBadge, Warnings } from '../verdict/parts'
import { useWords } from '../verdict/words'
import { adoptionsOf } from './adopted'
import { Checks } from './checks'
import type { Opened } from './dialogs'
import { FileList } from './files'
import { Folder, useFolder } from './folder'
import { useNow } from './state'
import { text } from './text'
import { Trajectory } from './trajectory'
import { Turns } from './turns'

const TONES = {
  completed: 'neutral',
  failed: 'error',
  timed_out: 'error',
  cancelled: 'warn',
} as const

function Figures({ of: { figures: all } }: { of: CardView }) {
  const t = useText(text)
  const figures = {
    tokensIn: all.tokens_in,
    tokensOut: all.tokens_out,
    cache: all.cache_hit,
    firstToken: all.first_token,
    rate: all.decode_rate,
    cost: all.cost,
  }
  return (
    <dl className="dshx-chat-figures">
      {Object.entries(figures).map(([key, value]) => (
        <div key={key}>
          <dt>{t(key as keyof typeof figures)}</dt>
          <dd>{value ?? format.UNKNOWN}</dd>
        </div>
      ))}
    </dl>
  )
}

function Lines({ run }: { run: Run }) {
  const t = useText(text)
  const { files, added, deleted } = run.changes
  if (files === 0) return <div className="dshx-muted">{t('noChanges')}</div>
  return (
    <div className="dshx-row">
      <span className="dshx-grow dshx-muted">{t(files === 1 ? 'file' : 'files', { n: files })}</span>
      <span className="dshx-chat-added">{`+${added}`}</span>
      <span className="dshx-chat-deleted">{`−${deleted}`}</span>
    </div>
  )
}

function Stage({ run: { phase, outcome, failure } }: { run: Run }) {
  const t = useText(text)
  if (phase !== 'done' || !outcome) return <Badge tone="info">{t(`phase.${phase}`)}</Badge>
  const isInterrupted = outcome === 'cancelled' && failure?.kind === 'harness'
  return <Badge tone={TONES[outcome]}>{t(isInterrupted ? 'state.interrupted' : `outcome.${outcome}`)}</Badge>
}

interface CardProps {
  turn: TurnRef
  round: Round
  run: Run
  view: CardView
  isLive: boolean
  open(dialog: Opened): void
  /** Its buttons. */
  children: ReactNode
}

export function Card({ turn, round, run, view, isLive, open, children }: CardProps) {
  const { verdict, place } = view
  const t = useText(text)
  const words = useWords()
  const folder = useFolder(turn, run)
  const now = useNow(run.phase === 'running')
  const { label, outcome, metrics, started_ms } = run
  const earlierMs = run.turns.slice(0, -1).reduce((sum, it) => sum + (it.metrics.wall_ms ?? 0), 0)
  const since = run.turns.length > 1 ? run.turns.at(-1)?.started_ms : started_ms
  const elapsed = run.phase === 'running' && since ? earlierMs + Math.max(0, now - since) : metrics.wall_ms
  const [child] = run.turns.findLast((it) => it.session_ids.length > 0)?.session_ids ?? run.session_ids
  const isAdopted = adoptionsOf(round).some((it) => it.label === label)
  const isKept = run.capture !== null && round.state !== 'discarded'
  const title = t('candidate', { label: label.toUpperCase() })
  const [, provider, model] = /^([^/]*)\/(.*)$/s.exec(run.agent) ?? []
  const warnings = [
    ...(verdict === 'own_tests_only' ? [t('mayBeRight')] : []),
    // The notice of what it needed names those files already.
    ...(run.protected_changed.length > 0 && !run.notices.some(({ kind }) => kind === 'needs_own_changes')
      ? [t('protectedChanged', { files: words.list(run.protected_changed) })]
      : []),
    ...view.remarks,
  ]

  return (
    <article className="dshx-chat-card" aria-label={title} data-adopted={isAdopted || undefined}>
      <header>
        <div className="dshx-chat-title">
          <span className="dshx-chat-letter">{label.toUpperCase()}</span>
          <strong className="dshx-grow dshx-clip" title={run.agent}>
            {model ?? title} <span className="dshx-muted">{provider}</span>
          </strong>
          {place && (
            <span title={t('rankRules')}>
              <Badge tone={place.rank === 1 ? 'info' : 'neutral'}>
                {t(place.is_tied ? 'tiedRank' : 'rank', { n: place.rank })}
              </Badge>
            </span>
          )}
        </div>
        <div className="dshx-row dshx-chat-badges">
          <Stage run={run} />
          {run.phase === 'done' && round.procedure.check && <VerdictBadge verdict={verdict} />}
          {isAdopted && <Badge tone="success">{t('state.adopted')}</Badge>}
        </div>
        <div className="dshx-row dshx-chat-actions">{children}</div>
      </header>
      <Checks run={run} />
      <Warnings of={run.warnings} />
      {started_ms !== null && (
        <>
          <Trajectory run={run} view={view} elapsed={elapsed} />
          <Figures of={view} />
        </>
      )}
      {run.confinement && <small className="dshx-muted">{words.confinement(run.confinement)}</small>}
      {run.failure && (
        <Notice tone={outcome === 'cancelled' ? 'warn' : 'error'}>{run.failure.message}</Notice>
      )}
      {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
      {run.reply && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div className="dshx-chat-reply" tabIndex={0}>
          <Markdown text={run.reply} />
        </div>
      )}
      <Turns run={run} view={view} open={isKept && run.phase === 'done' ? open : undefined} />
      <footer>
        {run.capture !== null && (
          <div>
            <Lines run={run} />
            <FileList
              changes={run.changes}
              most={4}
              onOpen={isKept ? (path) => open({ kind: 'files', label, path }) : undefined}
            />
          </div>
        )}
        <div className="dshx-row dshx-chat-links">
          {isKept && (
            <Button variant="ghost" onClick={() => open({ kind: 'files', label })}>
              {t('changes')}
            </Button>
          )}
          {child && (
            <Button variant="ghost" onClick={() => openChild(round.session_id ?? turn.session, child)}>
              {t('session')}
            </Button>
          )}
          {isKept && !isLive && !folder.folder && (
            <Button variant="ghost" disabled={folder.busy} onClick={folder.open}>
              {t(folder.busy ? 'opening' : 'open')}
            </Button>
          )}
        </div>
        <Folder {...folder} />
      </footer>
    </article>
  )
}
