// Picking two recorded sessions.
import { useRef } from 'react'
import { Button, Checkbox, Notice, TextInput, useCell, useQuery, useText } from '../../frame'
import { Origin } from './origin'
import { type Picked, picked, sessionSearch, showReport } from './state'
import { text } from './text'

const SIDES = ['baseline', 'candidate'] as const
const LETTERS = { baseline: 'A', candidate: 'B' }

/** A session cannot be both sides, so picking one for the other side swaps them. */
function pick(side: keyof typeof LETTERS, session: Picked) {
  const { baseline, candidate } = picked.value
  const isTaken = (side === 'baseline' ? candidate : baseline)?.id === session.id
  picked.set(isTaken ? { baseline: candidate, candidate: baseline } : { ...picked.value, [side]: session })
}

export function Sessions() {
  const t = useText(text)
  const search = useCell(sessionSearch)
  const change = (part: Partial<typeof search>) => sessionSearch.set({ ...search, ...part })
  const { data, error } = useQuery('panel.sessions', search)
  // The last answer stays while the next is on its way, so that typing does not blank the list.
  const found = useRef(data)
  found.current = data ?? found.current
  const chosen = useCell(picked)
  const { baseline, candidate } = chosen
  // It may have been renamed since it was picked.
  const titleOf = (session?: Picked) =>
    (data?.sessions.find(({ id }) => id === session?.id) ?? session)?.title
  const compare = () =>
    baseline && candidate && showReport({ kind: 'sessions', baseline: baseline.id, candidate: candidate.id })

  return (
    <div className="dshx-stack">
      <div className="dshx-panel-picked dshx-row">
        {SIDES.map((side) => (
          <div
            key={side}
            className="dshx-panel-slot"
            data-side={side}
            data-empty={!chosen[side] || undefined}
          >
            <span className="dshx-panel-letter">{LETTERS[side]}</span>
            <span className="dshx-clip">{titleOf(chosen[side]) ?? t(`pick.${side}`)}</span>
          </div>
        ))}
        <Button variant="primary" disabled={!baseline || !candidate} onClick={compare}>
          {t('compareSessions')}
        </Button>
      </div>
      <div className="dshx-row">
        <div className="dshx-panel-heading">
          <TextInput
            type="search"
            aria-label={t('search')}
            placeholder={t('search')}
            value={search.text}
            onChange={(text) => change({ text })}
          />
        </div>
        <Checkbox
          label={t('subagents')}
          checked={search.subagents}
          onChange={(subagents) => change({ subagents })}
        />
        <Checkbox label={t('ownRuns')} checked={search.runs} onChange={(runs) => change({ runs })} />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {found.current?.sessions.length === 0 && (
        <p className="dshx-panel-empty">{t(search.text ? 'noMatch' : 'noSessions')}</p>
      )}
      <ul className="dshx-panel-list">
        {found.current?.sessions.map(({ id, title, route, folder, created_ms }) => (
          <li key={id} className="dshx-panel-item">
            <span className="dshx-grow">
              <b className="dshx-clip">{title}</b>
              <small>
                {route && `${route} · `}
                <Origin folder={folder} ms={created_ms} />
              </small>
            </span>
            {SIDES.map((side) => (
              <button
                key={side}
                type="button"
                className="dshx-panel-letter"
                data-side={side}
                aria-label={t('pickAs', { letter: LETTERS[side], title })}
                aria-pressed={chosen[side]?.id === id}
                onClick={() => pick(side, { id, title })}
              >
                {LETTERS[side]}
              </button>
            ))}
          </li>
        ))}
      </ul>
      {found.current?.more && <p className="dshx-muted">{t('more')}</p>}
    </div>
  )
}
