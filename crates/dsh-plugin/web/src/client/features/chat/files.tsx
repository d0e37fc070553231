// What a candidate changed, or how two differ: the diffs and the downloads.
import { useState } from 'react'
import type { BoardView, CandidatePart, CandidateStep, Changes, Round, TurnRef } from '../../../generated'
import {
  Badge,
  Dialog,
  DiffTable,
  downloadUrl,
  Notice,
  Problem,
  Select,
  useQuery,
  useText,
} from '../../frame'
import { cardsOf } from './order'
import { modelOf } from './routes'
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

function Diff({ step, path }: { step: CandidateStep; path: string }) {
  const t = useText(text)
  const { data, error } = useQuery('chat.diff', { ...step, path })
  if (error) return <Notice tone="error">{error}</Notice>
  return (
    <>
      <DiffTable path={path} lines={data?.lines ?? []} />
      {data?.truncated && <Notice>{t('truncated')}</Notice>}
    </>
  )
}

/** Each candidate that has a result, and each of its turns. */
function sides(round: Round, view: BoardView) {
  return cardsOf(round, view).flatMap(({ run, shown }) => {
    const turns = shown.turns.filter((_, index) => run.turns[index]?.capture)
    return [
      ...(run.capture
        ? [{ value: run.label, label: `${run.label.toUpperCase()} ${modelOf(run.agent)}`.trim() }]
        : []),
      ...turns.map(({ name }) => ({ value: name, label: name.toUpperCase() })),
    ]
  })
}

interface FilesDialogProps {
  turn: TurnRef
  round: Round
  view: BoardView
  /** What it shows when it opens. */
  first: { label: string; from?: string; path?: string }
  onClose(): void
}

export function FilesDialog({ turn, round, view, first, onClose }: FilesDialogProps) {
  const t = useText(text)
  const [label, setLabel] = useState(first.label)
  const [from, setFrom] = useState(first.from ?? '')
  const [wanted, setWanted] = useState(first.path)
  const step = { turn, label, from: from || null }
  const { data: changes, error } = useQuery('chat.changes', step)
  const file = changes?.paths.find((it) => it.path === wanted) ?? changes?.paths[0]
  const options = sides(round, view)
  const link = (name: string, part: CandidatePart) => (
    <a
      className="dshx-button"
      data-variant="outline"
      download
      href={downloadUrl('chat.export', { ...step, part })}
    >
      {name}
    </a>
  )
  const downloads = (
    <>
      {file && file.status !== 'deleted' && link(t('downloadFile'), { kind: 'file', path: file.path })}
      {link(t('downloadPatch'), { kind: 'patch' })}
      {link(t('downloadTree'), { kind: 'tree' })}
    </>
  )
  const title = t(from ? 'changesBetween' : 'changesOf', {
    label: label.toUpperCase(),
    from: from.toUpperCase(),
  })
  return (
    <Dialog wide title={title} actions={downloads} onClose={onClose}>
      <div className="dshx-chat-browser">
        <div className="dshx-chat-sides">
          <Select
            aria-label={t('diffFrom')}
            value={from}
            options={[{ value: '', label: t('theBase') }, ...options]}
            onChange={setFrom}
          />
          →
          <Select aria-label={t('diffTo')} value={label} options={options} onChange={setLabel} />
        </div>
        {error && <Problem>{error}</Problem>}
        {changes && <FileList changes={changes} selected={file?.path} onOpen={setWanted} />}
        {changes && (
          <div>{file ? <Diff step={step} path={file.path} /> : t(from ? 'noDifference' : 'noChanges')}</div>
        )}
      </div>
    </Dialog>
  )
}
