// Every stored round and trial, wherever it was started.
import { useEffect, useState } from 'react'
import type { State } from '../../../generated'
import { Badge, Notice, TextInput, useQuery, useText } from '../../frame'
import type { Tone } from '../../frame/controls'
import { Origin } from './origin'
import { showReport } from './state'
import { text } from './text'

/** A terminal cannot tell the page of its rounds. */
const REFRESH_MS = 3000

const TONES: Record<State, Tone> = {
  running: 'info',
  finished: 'neutral',
  adopted: 'success',
  discarded: 'neutral',
  cancelled: 'warn',
  interrupted: 'warn',
}

export function History() {
  const t = useText(text)
  const { data, error, reload } = useQuery('panel.history', null)
  const [search, setSearch] = useState('')
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), REFRESH_MS)
    return () => clearInterval(timer)
  }, [reload])

  const wanted = search.trim().toLowerCase()
  const records = data?.records.filter(({ id, title, repository }) =>
    [id, title, repository].some((part) => part.toLowerCase().includes(wanted)),
  )
  return (
    <div className="dshx-stack">
      {data && data.records.length > 0 && (
        <TextInput
          type="search"
          aria-label={t('search')}
          placeholder={t('search')}
          value={search}
          onChange={setSearch}
        />
      )}
      {error && <Notice tone="error">{error}</Notice>}
      {records?.length === 0 && <p className="dshx-panel-empty">{t(wanted ? 'noMatch' : 'noRecords')}</p>}
      <ul className="dshx-panel-list">
        {records?.map(({ id, kind, state, title, repository, created_ms }) => (
          <li key={id}>
            <button
              type="button"
              className="dshx-panel-item"
              onClick={() => showReport({ kind: 'record', id })}
            >
              <span className="dshx-grow">
                <b className="dshx-clip">{title || id}</b>
                <small className="dshx-clip">
                  {t(`kind.${kind}`)} {id} · <Origin folder={repository} ms={created_ms} />
                </small>
              </span>
              <Badge tone={TONES[state]}>{t(`state.${state}`)}</Badge>
            </button>
          </li>
        ))}
      </ul>
      {data && data.unreadable.length > 0 && <Notice tone="warn">{data.unreadable.join('\n')}</Notice>}
    </div>
  )
}
