// Every stored round and trial, wherever it was started.
import { useRef, useState } from 'react'
import type { HistoryAgent, HistoryRow } from '../../../generated'
import {
  Button,
  call,
  Dialog,
  format,
  Notice,
  TextInput,
  useAction,
  useCell,
  useQuery,
  useText,
} from '../../frame'
import type { Tone } from '../../frame/controls'
import { TONES as VERDICT_TONES } from '../verdict/parts'
import { text as verdictText } from '../verdict/text'
import { useAgentName } from './names'
import { Origin } from './origin'
import { usePolling } from './polling'
import { historySearch, showReport } from './state'
import { StateBadge } from './status'
import { text } from './text'
import { runAgain } from './trial/draft'

const PAGE_ROWS = 100

/** The words of a row, to show and to search in. */
function useRowWords() {
  const t = useText(text)
  const verdicts = useText(verdictText)
  const agentName = useAgentName()

  /** A run that is missing or was lost is neither a pass nor a failure. */
  function resultOf(row: HistoryRow, agent: HistoryAgent): { words: string; tone?: Tone } {
    const { label, scored, completed, passes, verdict } = agent
    if (scored === 0) return { words: t(row.state === 'running' ? 'result.pending' : 'result.none') }
    if (row.kind === 'trial') {
      return {
        words: t(passes === null ? 'result.completedOf' : 'result.passedOf', {
          good: passes ?? completed,
          scored,
        }),
      }
    }
    const adopted = row.adopted === label ? ` · ${t('state.adopted')}` : ''
    if (completed === 0) return { words: t('result.unfinished') + adopted, tone: 'error' }
    if (!verdict) return { words: t('result.completed') + adopted }
    return { words: verdicts(`verdict.${verdict}`) + adopted, tone: VERDICT_TONES[verdict] }
  }

  function nameOf(row: HistoryRow, agent: HistoryAgent): string {
    const { label } = agent
    if (row.is_blind) return t('blind', { label: label.toUpperCase() })
    const isChosen = !/^(.|.-without|with|without)$/.test(label) && label !== agent.agent
    return isChosen ? `${label} = ${agentName(agent)}` : agentName(agent)
  }

  function allOf(row: HistoryRow): string {
    const agents = row.agents.map((it) => `${nameOf(row, it)} ${resultOf(row, it).words}`)
    const facts = [row.id, row.title, row.repository, t(`kind.${row.kind}`), t(`state.${row.state}`)]
    return [...facts, ...agents].join('\n').toLowerCase()
  }

  return { resultOf, nameOf, allOf }
}

function Row({ row, onAgain, onDelete }: { row: HistoryRow; onAgain(): void; onDelete(): void }) {
  const t = useText(text)
  const { id, kind, state, repository, created_ms, agents, cost_usd } = row
  const title = row.title || id
  const { resultOf, nameOf } = useRowWords()
  return (
    <li className="dshx-panel-record">
      <button type="button" className="dshx-panel-item" onClick={() => showReport({ kind: 'record', id })}>
        <span className="dshx-grow">
          <span className="dshx-panel-title">
            <b className="dshx-clip">{title}</b>
            <StateBadge state={state} />
          </span>
          <small>
            {t(`kind.${kind}`)} {id} · <Origin folder={repository} ms={created_ms} />
            {cost_usd !== null && ` · ${format.money(cost_usd)}`}
          </small>
          <span className="dshx-panel-agents">
            {agents.map((agent) => {
              const { words, tone } = resultOf(row, agent)
              return (
                <span key={agent.label} className="dshx-panel-agent" data-tone={tone ?? 'neutral'}>
                  <span className="dshx-clip" title={nameOf(row, agent)}>
                    {nameOf(row, agent)}
                  </span>{' '}
                  <span>{words}</span>
                </span>
              )
            })}
          </span>
        </span>
      </button>
      {state !== 'running' && (
        <span className="dshx-panel-actions">
          <Button
            variant="ghost"
            aria-label={t('actionOf', { action: t(`again.${kind}`), title })}
            disabled={row.is_blind}
            onClick={onAgain}
          >
            {t(`again.${kind}`)}
          </Button>
          <Button
            variant="ghost"
            aria-label={t('actionOf', { action: t('delete'), title })}
            onClick={onDelete}
          >
            {t('delete')}
          </Button>
        </span>
      )}
    </li>
  )
}

function ConfirmDelete({ row, onClose, onDeleted }: { row: HistoryRow; onClose(): void; onDeleted(): void }) {
  const t = useText(text)
  const { run, busy, error } = useAction()
  return (
    <Dialog title={t('deleteTitle', { kind: t(`kind.${row.kind}`), id: row.id })} onClose={onClose}>
      <div className="dshx-stack dshx-panel-dialog">
        <b>{row.title}</b>
        <div>{t('deleteWarning')}</div>
        {row.adopted !== null && <div>{t('deleteAdopted')}</div>}
        {error && <Notice tone="error">{error}</Notice>}
        <div className="dshx-row">
          <Button onClick={(event) => event.currentTarget.closest('dialog')?.close()}>{t('keep')}</Button>
          <Button
            variant="danger"
            disabled={busy}
            onClick={() => run(() => call('panel.delete', row.id).then(onDeleted))}
          >
            {t('deleteForGood')}
          </Button>
        </div>
      </div>
    </Dialog>
  )
}

export function History({ isShown }: { isShown: boolean }) {
  const t = useText(text)
  const { data, error, reload } = useQuery('panel.history', null)
  const search = useCell(historySearch).text
  const [shown, setShown] = useState(PAGE_ROWS)
  const [doomed, setDoomed] = useState<HistoryRow>()
  const list = useRef<HTMLDivElement>(null)
  const { allOf } = useRowWords()
  const repeating = useAction()
  usePolling(reload, isShown)

  const wanted = search.toLowerCase().split(/\s+/).filter(Boolean)
  const records = data?.records.filter((row) => {
    const words = wanted.length > 0 ? allOf(row) : ''
    return wanted.every((word) => words.includes(word))
  })
  const deleted = () => {
    setDoomed(undefined)
    reload()
    // The row that held the focus is going.
    requestAnimationFrame(() => list.current?.focus({ preventScroll: true }))
  }
  const problem = error ?? repeating.error
  return (
    <div ref={list} tabIndex={-1} className="dshx-stack dshx-panel-quiet">
      {data && data.records.length > 0 && (
        <TextInput
          type="search"
          aria-label={t('search')}
          placeholder={t('searchRecords')}
          value={search}
          onChange={(text) => historySearch.set({ text })}
        />
      )}
      {problem && <Notice tone="error">{problem}</Notice>}
      {records?.length === 0 && (
        <p className="dshx-panel-empty">{t(data?.records.length ? 'noMatch' : 'noRecords')}</p>
      )}
      <ul className="dshx-panel-list">
        {records?.slice(0, shown).map((row) => (
          <Row
            key={row.id}
            row={row}
            onAgain={() => repeating.run(() => runAgain(row))}
            onDelete={() => setDoomed(row)}
          />
        ))}
      </ul>
      {records && records.length > shown && (
        <Button onClick={() => setShown(shown + PAGE_ROWS)}>
          {t('showMore', { n: records.length - shown })}
        </Button>
      )}
      {data && data.unreadable.length > 0 && <Notice tone="warn">{data.unreadable.join('\n')}</Notice>}
      {doomed && <ConfirmDelete row={doomed} onClose={() => setDoomed(undefined)} onDeleted={deleted} />}
    </div>
  )
}
