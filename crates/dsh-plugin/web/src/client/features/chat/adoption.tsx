// Adopting in another way: some files, one's own message, a new branch, or no commit.
import { useId, useState } from 'react'
import type { ChatTarget, Run, TurnRef } from '../../../generated'
import {
  Button,
  Checkbox,
  call,
  Dialog,
  dictionary,
  Field,
  Problem,
  TextInput,
  useAction,
  useQuery,
  useText,
} from '../../frame'
import { holdsSecret } from './adopt'

const text = dictionary(
  {
    title: 'Adopt from candidate {label}',
    where: 'Where it goes',
    head: 'A commit on the current branch',
    branch: 'A commit on a new branch; your checkout stays as it is',
    uncommitted: 'Into your files, without a commit',
    branchName: 'Branch',
    message: 'Commit message',
    usualMessage: 'The first line of the request',
    files: 'Files',
    filesHint: 'Adopt some files now, and then others from another candidate.',
    unlisted: 'Files that are not listed ({n})',
    unlistedHint: 'One path, folder or pattern a line. They are taken anyway if all above are ticked.',
    secret: 'Take it although it holds a secret',
    adopt: 'Adopt',
  },
  {
    title: '采纳候选 {label} 的改动',
    where: '采纳到',
    head: '在当前分支上提交',
    branch: '提交到新分支，工作区保持不变',
    uncommitted: '写入工作区的文件，不提交',
    branchName: '分支名',
    message: '提交说明',
    usualMessage: '请求的第一行',
    files: '文件',
    filesHint: '可以先采纳部分文件，再从另一个候选采纳其他文件。',
    unlisted: '未列出的文件（{n} 个）',
    unlistedHint: '每行一个路径、文件夹或匹配模式。如果上面全部勾选，它们也会一并采纳。',
    secret: '即使含有密钥也采纳',
    adopt: '采纳',
  },
)

interface AdoptionProps {
  turn: TurnRef
  run: Run
  /** The candidate's label, or the name of one of its turns. */
  label: string
  onClose(): void
}

export function AdoptionDialog({ turn, run, label, onClose }: AdoptionProps) {
  const t = useText(text)
  const group = useId()
  const { data: changes, error: unread } = useQuery('chat.changes', { turn, label, from: null })
  const [kind, setKind] = useState<ChatTarget['kind']>('head')
  const [branch, setBranch] = useState('')
  const [message, setMessage] = useState('')
  const [leftOut, setLeftOut] = useState<string[]>([])
  const [others, setOthers] = useState('')
  const [allowsSecret, setAllowsSecret] = useState(false)
  const action = useAction()

  const listed = changes?.paths.map(({ path }) => path) ?? []
  const unlisted = (changes?.files ?? 0) - listed.length
  const typed = others.split('\n').flatMap((line) => line.trim() || [])
  const chosen = [...listed.filter((path) => !leftOut.includes(path)), ...typed]
  const adopt = () =>
    action.run(async () => {
      const target = kind === 'branch' ? { kind, name: branch.trim() } : { kind }
      const choices = {
        message: (kind !== 'uncommitted' && message.trim()) || null,
        paths: leftOut.length > 0 ? chosen : [],
        allow_secrets: allowsSecret,
      }
      await call('chat.decide', { turn, decision: { kind: 'adopt', label, target, ...choices } })
      onClose()
    })
  const problem = action.error ?? unread
  const isComplete = chosen.length > 0 && (kind !== 'branch' || branch.trim() !== '')

  return (
    <Dialog title={t('title', { label: label.toUpperCase() })} onClose={onClose}>
      <div className="dshx-stack">
        <fieldset className="dshx-chat-group">
          <legend>{t('files')}</legend>
          <div className="dshx-chat-choices dshx-code">
            {listed.map((path) => (
              <Checkbox
                key={path}
                label={path}
                checked={!leftOut.includes(path)}
                onChange={(isOn) =>
                  setLeftOut(isOn ? leftOut.filter((it) => it !== path) : [...leftOut, path])
                }
              />
            ))}
          </div>
          <small className="dshx-muted">{t('filesHint')}</small>
        </fieldset>
        {unlisted > 0 && (
          <Field label={t('unlisted', { n: unlisted })} hint={t('unlistedHint')}>
            <TextInput code rows={2} value={others} onChange={setOthers} />
          </Field>
        )}
        <fieldset className="dshx-chat-group">
          <legend>{t('where')}</legend>
          {(['head', 'branch', 'uncommitted'] as const).map((option) => (
            <label key={option} className="dshx-checkbox">
              <input type="radio" name={group} checked={kind === option} onChange={() => setKind(option)} />
              <span>{t(option)}</span>
            </label>
          ))}
        </fieldset>
        {kind === 'branch' && (
          <Field label={t('branchName')}>
            <TextInput code value={branch} onChange={setBranch} />
          </Field>
        )}
        {kind !== 'uncommitted' && (
          <Field label={t('message')}>
            <TextInput rows={3} value={message} placeholder={t('usualMessage')} onChange={setMessage} />
          </Field>
        )}
        {holdsSecret(run) && (
          <Checkbox label={t('secret')} checked={allowsSecret} onChange={setAllowsSecret} />
        )}
        {problem && <Problem>{problem}</Problem>}
        <div>
          <Button variant="primary" guarded disabled={action.busy || !isComplete} onClick={adopt}>
            {t('adopt')}
          </Button>
        </div>
      </div>
    </Dialog>
  )
}
