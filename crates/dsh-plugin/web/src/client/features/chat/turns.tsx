// The turns of a candidate that was revised. Each that changed something can still be adopted.
import type { CardView, Run } from '../../../generated'
import { useText } from '../../frame'
import type { Opened } from './dialogs'
import { modelOf } from './routes'
import { text } from './text'

export function Turns({ run, view, open }: { run: Run; view: CardView; open?(dialog: Opened): void }) {
  const t = useText(text)
  if (view.turns.length === 0) return null
  return (
    <ol className="dshx-chat-turns" aria-label={t('turns')}>
      {view.turns.map(({ name: label, who, prompt, result, figures, is_standing }, index) => (
        <li key={label} aria-current={is_standing}>
          <div>
            <b>{label.toUpperCase()}</b> {[modelOf(who), result, figures.cost].filter(Boolean).join(' · ')}
          </div>
          {prompt && <div className="dshx-muted">{prompt}</div>}
          {open && run.turns[index]?.capture && (
            <div className="dshx-row">
              <button type="button" className="dshx-chat-link" onClick={() => open({ kind: 'files', label })}>
                {t('turnChanges')}
              </button>
              <button
                type="button"
                className="dshx-chat-link"
                onClick={() => open({ kind: 'adoption', label })}
              >
                {t('adoptTurn')}
              </button>
            </div>
          )}
        </li>
      ))}
    </ol>
  )
}
