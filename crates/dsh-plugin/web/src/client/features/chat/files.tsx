// A candidate's changed files: their diffs and the downloads.
import type { CandidatePart, Changes, Run, TurnRef } from '../../../generated'
import { Badge, Dialog, downloadUrl, Notice, useQuery, useText } from '../../frame'
import { text } from './text'

const STATUSES = { added: 'fileAdded', deleted: 'fileDeleted', renamed: 'fileRenamed' } as const

interface FileListProps {
  changes: Changes
  most?: number
  selected?: string
  onOpen?(path: string): void
}

export function FileList({ changes, most, selected, onOpen }: FileListProps) {
  const t = useText(text)
  const shown = changes.paths.slice(0, most)
  return (
    <ul className="dshx-chat-files">
      {shown.map(({ path, status, added, deleted }) => (
        <li key={path}>
          <button
            type="button"
            title={path}
            disabled={!onOpen}
            aria-current={path === selected}
            onClick={() => onOpen?.(path)}
          >
            <span className="dshx-grow dshx-clip dshx-code dshx-chat-path">
              <bdi dir="ltr">{path}</bdi>
            </span>
            {status in STATUSES && <Badge>{t(STATUSES[status as keyof typeof STATUSES])}</Badge>}
            <span className="dshx-muted">{added === null ? t('binary') : `+${added} −${deleted}`}</span>
          </button>
        </li>
      ))}
      {changes.files > shown.length && (
        <li className="dshx-muted">{t('omitted', { n: changes.files - shown.length })}</li>
      )}
    </ul>
  )
}

function Diff({ turn, label, path }: { turn: TurnRef; label: string; path: string }) {
  const t = useText(text)
  const { data, error } = useQuery('chat.diff', { turn, label, path })
  if (error) return <Notice tone="error">{error}</Notice>
  return (
    <>
      <table className="dshx-chat-diff dshx-code">
        <caption>{path}</caption>
        <tbody>
          {data?.lines.map((line, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: lines have no id, and are never reordered
            <tr key={index} data-kind={line.kind}>
              <td>{line.old}</td>
              <td>{line.new}</td>
              <td>{line.text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {data?.truncated && <Notice>{t('truncated')}</Notice>}
    </>
  )
}

interface FilesDialogProps {
  turn: TurnRef
  run: Run
  path: string
  onOpen(path: string): void
  onClose(): void
}

export function FilesDialog({ turn, run: { label, changes }, path, onOpen, onClose }: FilesDialogProps) {
  const t = useText(text)
  const file = changes.paths.find((it) => it.path === path)
  const link = (name: string, part: CandidatePart) => (
    <a
      className="dshx-button"
      data-variant="outline"
      download
      href={downloadUrl('chat.export', { turn, label, part })}
    >
      {name}
    </a>
  )
  const downloads = (
    <>
      {file && file.status !== 'deleted' && link(t('downloadFile'), { kind: 'file', path })}
      {link(t('downloadPatch'), { kind: 'patch' })}
      {link(t('downloadTree'), { kind: 'tree' })}
    </>
  )
  return (
    <Dialog wide title={t('changesOf', { label: label.toUpperCase() })} actions={downloads} onClose={onClose}>
      <div className="dshx-chat-browser">
        <FileList changes={changes} selected={path} onOpen={onOpen} />
        <div>{file ? <Diff turn={turn} label={label} path={path} /> : t('noChanges')}</div>
      </div>
    </Dialog>
  )
}
