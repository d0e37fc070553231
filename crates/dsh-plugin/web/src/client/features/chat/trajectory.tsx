// A candidate's tool calls, as they happen.
import { memo, useState } from 'react'
import type { Run, Span } from '../../../generated'
import { format, useText } from '../../frame'
import { text } from './text'

/** The one argument that says most about a call. */
function gist({ arguments: json }: Span): string {
  try {
    const { command, file_path, path, pattern, description } = JSON.parse(json)
    return String(command ?? file_path ?? pattern ?? path ?? description ?? json)
  } catch {
    // Long arguments are stored cut.
    return json
  }
}

const Call = memo(({ span }: { span: Span }) => {
  const [isOpen, setOpen] = useState(false)
  return (
    <details data-failed={span.failed || undefined} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <b>{span.name}</b>
        <span className="dshx-grow dshx-clip dshx-code">{gist(span)}</span>
        <span className="dshx-muted">
          {span.end_ms === null ? '…' : format.duration(span.end_ms - span.start_ms)}
        </span>
      </summary>
      {isOpen && <pre className="dshx-pre">{`${span.arguments}\n\n${span.result}`.trim()}</pre>}
    </details>
  )
})

export function Trajectory({ run, elapsed }: { run: Run; elapsed: number | null }) {
  const t = useText(text)
  const [isOpen, setOpen] = useState(false)
  const calls = run.timeline.filter((span) => span.kind !== 'model')
  const current = run.phase === 'running' ? calls.at(-1) : undefined
  const { tool_calls, steps } = run.metrics
  return (
    <div className="dshx-chat-trajectory">
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {t('progress', {
          time: format.duration(elapsed),
          tools: format.count(tool_calls),
          steps: format.count(steps),
        })}
      </button>
      {isOpen ? (
        <div className="dshx-chat-calls">
          {calls.map((span, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: spans have no id, and are only ever appended
            <Call key={index} span={span} />
          ))}
          {calls.length === 0 && <span className="dshx-muted">{t('noCalls')}</span>}
          {run.timeline_omitted > 0 && (
            <span className="dshx-muted">{t('omitted', { n: run.timeline_omitted })}</span>
          )}
        </div>
      ) : (
        current && <div className="dshx-clip dshx-code dshx-muted">{`${current.name} ${gist(current)}`}</div>
      )}
    </div>
  )
}
