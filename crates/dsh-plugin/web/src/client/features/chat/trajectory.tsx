// A candidate's tool calls, as they happen.
import { memo, useState } from 'react'
import type { CardView, Run, Span, SpanView } from '../../../generated'
import { format, useText } from '../../frame'
import { text } from './text'

const Call = memo(({ span, view }: { span: Span; view?: SpanView }) => {
  const [isOpen, setOpen] = useState(false)
  return (
    <details data-failed={span.failed || undefined} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <b>{span.name}</b>
        <span className="dshx-grow dshx-clip dshx-code">{view?.gist}</span>
        <span className="dshx-muted">{view?.time ?? '…'}</span>
      </summary>
      {isOpen && <pre className="dshx-pre">{`${span.arguments}\n\n${span.result}`.trim()}</pre>}
    </details>
  )
})

export function Trajectory({ run, view, elapsed }: { run: Run; view: CardView; elapsed: number | null }) {
  const t = useText(text)
  const [isOpen, setOpen] = useState(false)
  const calls = run.timeline
    .map((span, index) => ({ span, view: view.spans[index] }))
    .filter(({ span }) => span.kind !== 'model')
  const current = run.phase === 'running' ? calls.at(-1) : undefined
  const { tool_calls, steps } = view.figures
  return (
    <div className="dshx-chat-trajectory">
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {t('progress', {
          time: format.duration(elapsed),
          tools: tool_calls ?? format.UNKNOWN,
          steps: steps ?? format.UNKNOWN,
        })}
      </button>
      {isOpen ? (
        <div className="dshx-chat-calls">
          {calls.map((call, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: spans have no id, and are only ever appended
            <Call key={index} {...call} />
          ))}
          {calls.length === 0 && <span className="dshx-muted">{t('noCalls')}</span>}
          {run.timeline_omitted > 0 && (
            <span className="dshx-muted">{t('omitted', { n: run.timeline_omitted })}</span>
          )}
        </div>
      ) : (
        current && (
          <div className="dshx-clip dshx-code dshx-muted">{`${current.span.name} ${current.view?.gist ?? ''}`}</div>
        )
      )}
    </div>
  )
}
