// The report as Rust renders it, in a frame that has no origin and so no way to DSH.
import { useEffect, useRef, useSyncExternalStore } from 'react'
import type { ReportSource } from '../../../generated'
import { Badge, Button, call, downloadUrl, Notice, useAction, useQuery, useText } from '../../frame'
import { go, place } from './state'
import { text } from './text'

const FORMATS = { html: 'HTML', md: 'Markdown', json: 'JSON', csv: 'CSV', svg: 'SVG', png: 'PNG' } as const
const DARK = 'data-ds-dark-theme'

function followTheme(changed: () => void) {
  const observer = new MutationObserver(changed)
  observer.observe(document.body, { attributeFilter: [DARK] })
  return () => observer.disconnect()
}

export function Report({ source }: { source: ReportSource }) {
  const t = useText(text)
  const isDark = useSyncExternalStore(followTheme, () => document.body.hasAttribute(DARK))
  const { data, error, reload } = useQuery('panel.report', { source, theme: isDark ? 'dark' : 'light' })
  const resuming = useAction()
  const resume = (id: string) => resuming.run(() => call('panel.resume', id).then(() => go('trial')))
  // The button that led here is gone, and would leave the keyboard at the top of DSH.
  const bar = useRef<HTMLElement>(null)
  useEffect(() => bar.current?.focus(), [])
  const problem = error ?? resuming.error

  return (
    <div className="dshx dshx-panel-report">
      <header ref={bar} tabIndex={-1} className="dshx-row">
        <Button variant="ghost" onClick={() => go(place.value.tab)}>
          ← {t('back')}
        </Button>
        <Button variant="ghost" onClick={reload}>
          {t('refresh')}
        </Button>
        {data?.resumable && source.kind === 'record' && (
          <Button variant="primary" disabled={resuming.busy} onClick={() => resume(source.id)}>
            {t('resume')}
          </Button>
        )}
        <span className="dshx-grow" />
        {data && (
          <>
            <Badge tone={data.masked > 0 ? 'warn' : 'neutral'}>{t('masked', { n: data.masked })}</Badge>
            {(Object.keys(FORMATS) as (keyof typeof FORMATS)[]).map((format) => (
              <a
                key={format}
                download
                className="dshx-button"
                data-variant="outline"
                aria-label={t('download', { format: FORMATS[format] })}
                href={downloadUrl('panel.export', { source, format })}
              >
                ↓ {FORMATS[format]}
              </a>
            ))}
          </>
        )}
      </header>
      {problem && <Notice tone="error">{problem}</Notice>}
      {data && <iframe title={t('report')} sandbox="allow-scripts" srcDoc={data.html} />}
      {!data && !error && <p className="dshx-panel-empty">{t('loading')}</p>}
    </div>
  )
}
