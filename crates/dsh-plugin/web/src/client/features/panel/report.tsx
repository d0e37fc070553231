// The report as Rust renders it, in a frame that has no origin and so no way to DSH.
import { useEffect, useRef, useSyncExternalStore } from 'react'
import type { ReportSource } from '../../../generated'
import { Badge, Button, downloadUrl, Notice, useCell, useQuery, useText } from '../../frame'
import { usePolling } from './polling'
import { useOpenSession } from './sidebar'
import { go, place } from './state'
import { text } from './text'
import { GoOn } from './trial/go-on'
import { StoredTrial } from './trial/result'

const FORMATS = { html: 'HTML', md: 'Markdown', json: 'JSON', csv: 'CSV', svg: 'SVG', png: 'PNG' } as const
const DARK = 'data-ds-dark-theme'

function followTheme(changed: () => void) {
  const observer = new MutationObserver(changed)
  observer.observe(document.body, { attributeFilter: [DARK] })
  return () => observer.disconnect()
}

/** The frame cannot reach DSH, so it asks for a run's session. */
function useSessionLinks() {
  const frame = useRef<HTMLIFrameElement>(null)
  const { open, error } = useOpenSession()
  useEffect(() => {
    const listen = ({ source, data }: MessageEvent) => {
      const isOurs = frame.current && source === frame.current.contentWindow
      if (isOurs && typeof data?.openSession === 'string') open(data.openSession)
    }
    addEventListener('message', listen)
    return () => removeEventListener('message', listen)
  }, [open])
  return { frame, error }
}

export function Report({ source }: { source: ReportSource }) {
  const t = useText(text)
  const { tab, showsRuns } = useCell(place)
  const isDark = useSyncExternalStore(followTheme, () => document.body.hasAttribute(DARK))
  const { data, error, reload } = useQuery('panel.report', { source, theme: isDark ? 'dark' : 'light' })
  const stored = useQuery('panel.trial', data?.is_trial && source.kind === 'record' ? source.id : undefined)
  const trial = stored.data
  usePolling(stored.reload, trial?.state === 'running' && showsRuns === true)
  // The button that led here is hidden, and would leave the keyboard at the top of DSH.
  const bar = useRef<HTMLElement>(null)
  useEffect(() => bar.current?.focus(), [])
  const refresh = () => {
    reload()
    stored.reload()
  }
  const links = useSessionLinks()
  const problem = error ?? stored.error ?? links.error

  return (
    <div className="dshx dshx-panel-report">
      <header ref={bar} tabIndex={-1} className="dshx-row dshx-panel-quiet">
        <Button variant="ghost" onClick={() => go(tab)}>
          ← {t('back')}
        </Button>
        <Button variant="ghost" onClick={refresh}>
          {t('refresh')}
        </Button>
        {trial && (
          <>
            <Button onClick={() => place.set({ ...place.value, showsRuns: !showsRuns })}>
              {t(showsRuns ? 'showReport' : 'showRuns')}
            </Button>
            <GoOn trial={trial} />
          </>
        )}
        <span className="dshx-grow" />
        {data && (
          <span className="dshx-row">
            <Badge tone={data.masked > 0 ? 'warn' : 'neutral'}>{t('masked', { n: data.masked })}</Badge>
            {(Object.keys(FORMATS) as (keyof typeof FORMATS)[]).map((format) => (
              <a
                key={format}
                download
                className="dshx-button"
                data-variant="ghost"
                aria-label={t('download', { format: FORMATS[format] })}
                href={downloadUrl('panel.export', { source, format })}
              >
                ↓ {FORMATS[format]}
              </a>
            ))}
          </span>
        )}
      </header>
      {problem && <Notice tone="error">{problem}</Notice>}
      {showsRuns && trial && <StoredTrial trial={trial} />}
      {/* A frame that loaded a second page would add a step to the browser's history. */}
      {data && !showsRuns && (
        <iframe
          ref={links.frame}
          key={data.html}
          title={t('report')}
          sandbox="allow-scripts"
          srcDoc={data.html}
        />
      )}
      {!data && !error && <p className="dshx-panel-empty">{t('loading')}</p>}
    </div>
  )
}
