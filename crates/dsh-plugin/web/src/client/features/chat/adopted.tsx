// What was taken from a round, and where it went.
import type { Adoption, Round } from '../../../generated'
import { Button, dictionary, Notice, useText } from '../../frame'
import { useWords } from '../verdict/words'

const text = dictionary(
  {
    commit: 'Candidate {label} is now commit {commit} on {branch}. Later rounds start from it.',
    detached: 'Candidate {label} is now commit {commit}. Later rounds start from it.',
    branch: 'Candidate {label} is now commit {commit} on the branch {branch}. Your checkout is unchanged.',
    uncommitted: 'The changes of candidate {label} are in your files, uncommitted.',
    reply: 'The reply of candidate {label} is kept for later rounds. No commit was made.',
    only: 'Only these files: {files}',
    undo: 'Undo',
  },
  {
    commit: '候选 {label} 已提交为 {branch} 上的 {commit}，之后的对比将从这里开始。',
    detached: '候选 {label} 已提交为 {commit}，之后的对比将从这里开始。',
    branch: '候选 {label} 已提交为分支 {branch} 上的 {commit}，工作区保持不变。',
    uncommitted: '候选 {label} 的改动已写入工作区，尚未提交。',
    reply: '已保留候选 {label} 的回复，供之后的对比参考。没有创建提交。',
    only: '仅限这些文件：{files}',
    undo: '撤销',
  },
)

export const adoptionsOf = ({ earlier_adoptions, adoption }: Round) =>
  adoption ? [...earlier_adoptions, adoption] : []

/** `onUndo` takes back the last of them. */
export function Adopted({ round, busy, onUndo }: { round: Round; busy: boolean; onUndo?(): void }) {
  const t = useText(text)
  const words = useWords()
  const describe = ({ kind, label, turn, commit, branch, paths, notes }: Adoption) => [
    t(kind === 'commit' && branch === null ? 'detached' : kind, {
      label: label.toUpperCase() + (turn === null ? '' : `@${turn}`),
      commit: commit?.slice(0, 7),
      branch,
    }),
    ...(paths.length > 0 ? [t('only', { files: words.list(paths) })] : []),
    ...notes,
  ]
  const undo = onUndo && (
    <Button guarded disabled={busy} onClick={onUndo}>
      {t('undo')}
    </Button>
  )
  return adoptionsOf(round).map((adoption) => (
    <Notice key={adoption.adopted_ms} tone="success" action={adoption === round.adoption && undo}>
      {describe(adoption).join('\n')}
    </Notice>
  ))
}
