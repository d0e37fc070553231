// A folder with a candidate's files, to run and edit.
import { useState } from 'react'
import type { CandidateFolder, Run, TurnRef } from '../../../generated'
import { Button, call, Notice, Problem, useAction, useText } from '../../frame'
import { text } from './text'

export function useFolder(turn: TurnRef, { label, tree }: Run) {
  const [opened, setOpened] = useState<CandidateFolder>()
  const { run, busy, error } = useAction()
  return {
    folder: tree === null ? undefined : (opened ?? { path: tree, notes: [] }),
    busy,
    error,
    open: async () => setOpened(await run(() => call('chat.open', { turn, label }))),
  }
}

export function Folder({ folder, error }: ReturnType<typeof useFolder>) {
  const t = useText(text)
  if (error) return <Problem>{error}</Problem>
  if (!folder) return null
  // A page that is not served from this machine, or over TLS, has no clipboard.
  const copy = navigator.clipboard && (
    <Button onClick={() => navigator.clipboard.writeText(folder.path)}>{t('copyPath')}</Button>
  )
  return (
    <Notice tone="info" action={copy}>
      <code className="dshx-code dshx-chat-folder">{folder.path}</code>
      {['', t('folderHint'), ...folder.notes].join('\n')}
    </Notice>
  )
}
