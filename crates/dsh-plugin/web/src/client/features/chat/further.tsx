// Further work on a round that has ended: a follow-up, another check, another try.
import { type ReactNode, useState } from 'react'
import type { BoardView, FurtherWork, Round, StartRefusal, TurnRef, Waiver } from '../../../generated'
import {
  Button,
  Checkbox,
  call,
  Dialog,
  dictionary,
  Field,
  Markdown,
  Notice,
  Problem,
  RouteSelect,
  Select,
  TextInput,
  useAction,
  useText,
} from '../../frame'
import { Refusal } from '../verdict/refusal'
import { modelOf } from './routes'
import { text as shared } from './text'

const text = dictionary(
  {
    starting: 'Trying the check on the untouched base.',
    to: 'To',
    prompt: 'Message',
    promptHint: 'Each goes on from its own work, in its own session, and is told how its check failed.',
    from: 'Go on from',
    agent: 'Who does it',
    sameAgent: 'Its own model',
    agentHint: 'Another model takes the work over, and is told the story so far.',
    send: 'Send',
    recheckHint: 'It runs on the stored results, which are then ranked again. No model is called.',
    keep: 'Use these for this chat’s later rounds too',
    resumeHint: 'These could not work, and are run again: {labels}. Each is billed again.',
    resumeChecks: 'The checks that did not run are run now. No model is called.',
  },
  {
    starting: '正在未改动的基线上试运行检查。',
    to: '发给',
    prompt: '消息',
    promptHint: '每个候选在自己的会话中、基于自己的改动继续，并会得知检查失败的输出。',
    from: '基于哪一步',
    agent: '由谁来做',
    sameAgent: '它自己的模型',
    agentHint: '可以由另一个模型接手，它会得知此前的经过。',
    send: '发送',
    recheckHint: '对已保存的结果运行检查，然后重新排名。不调用任何模型。',
    keep: '此对话之后的对比也使用这些设置',
    resumeHint: '这些候选未能正常工作，将重新运行：{labels}。每个都会再次计费。',
    resumeChecks: '现在运行此前没有运行的检查。不调用任何模型。',
  },
)

interface Props {
  turn: TurnRef
  round: Round
  view: BoardView
  onClose(): void
}

interface WorkProps extends Props {
  title: string
  action: string
  /** `undefined` while the form is incomplete. */
  work: FurtherWork | undefined
  children: ReactNode
}

/** It stays open until the work has begun, so that a refusal loses nothing that was typed. */
function WorkDialog({ turn, title, action, work, onClose, children }: WorkProps) {
  const t = useText(text)
  const { run, busy, error } = useAction()
  const [refusal, setRefusal] = useState<StartRefusal | null>(null)
  const [waived, setWaived] = useState<Waiver[]>([])
  const begin = (waivers: Waiver[]) =>
    run(async () => {
      if (!work) return
      setRefusal(null)
      setWaived(waivers)
      const refused = await call('chat.take_up', { turn, work, waivers })
      if (refused) setRefusal(refused)
      else onClose()
    })
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="dshx-stack">
        {children}
        {error && <Problem>{error}</Problem>}
        <div>
          <Button variant="primary" guarded disabled={busy || !work} onClick={() => begin([])}>
            {action}
          </Button>
        </div>
        {busy && (
          <Notice tone="info" action={<progress aria-label={t('starting')} />}>
            {t('starting')}
          </Notice>
        )}
        {refusal && (
          <div className="dshx-chat-question dshx-stack" role="alert">
            <Refusal refusal={refusal} busy={busy} onWaive={(waiver) => begin([...waived, waiver])} />
          </div>
        )}
      </div>
    </Dialog>
  )
}

export function FollowUpDialog({ labels: first, ...props }: Props & { labels: string[] }) {
  const t = useText(text)
  const words = useText(shared)
  const { round, view } = props
  const [labels, setLabels] = useState(first)
  const [prompt, setPrompt] = useState('')
  const [route, setRoute] = useState('')
  const [from, setFrom] = useState('')

  const only = labels.length === 1 ? round.candidates.findIndex((run) => run.label === labels[0]) : -1
  const reply = round.candidates[only]?.reply
  const turns =
    view.candidates[only]?.turns.filter((_, index) => round.candidates[only]?.turns[index]?.capture) ?? []
  const start = turns.find((it) => it.name === from)
  const work: FurtherWork = {
    kind: 'follow_up',
    labels: start ? [start.name] : labels,
    prompt,
    route: route || null,
  }
  const isComplete = labels.length > 0 && prompt.trim() !== ''
  return (
    <WorkDialog {...props} title={words('followUp')} action={t('send')} work={isComplete ? work : undefined}>
      {round.candidates.length > 1 && (
        <fieldset className="dshx-chat-group">
          <legend>{t('to')}</legend>
          <div className="dshx-row">
            {round.candidates.map(({ label, agent }) => (
              <Checkbox
                key={label}
                label={`${label.toUpperCase()} ${modelOf(agent)}`.trim()}
                checked={labels.includes(label)}
                onChange={(isOn) =>
                  setLabels(isOn ? [...labels, label] : labels.filter((it) => it !== label))
                }
              />
            ))}
          </div>
        </fieldset>
      )}
      <Field label={t('prompt')} hint={t('promptHint')}>
        <TextInput data-autofocus rows={4} value={prompt} onChange={setPrompt} />
      </Field>
      {reply && (
        <blockquote className="dshx-chat-quote">
          <Markdown text={reply} />
        </blockquote>
      )}
      {turns.length > 1 && (
        <Field label={t('from')}>
          <Select
            value={(start ?? turns.find((it) => it.is_standing))?.name ?? ''}
            options={turns.map((it) => ({
              value: it.name,
              label: `${it.name.toUpperCase()} · ${it.result}`,
            }))}
            onChange={setFrom}
          />
        </Field>
      )}
      <Field label={t('agent')} hint={t('agentHint')}>
        <RouteSelect label={t('agent')} none={t('sameAgent')} value={route} onChange={setRoute} />
      </Field>
    </WorkDialog>
  )
}

export function RecheckDialog(props: Props) {
  const t = useText(text)
  const words = useText(shared)
  const { procedure } = props.round
  const [check, setCheck] = useState(procedure.check ?? '')
  const [protect, setProtect] = useState(procedure.protect.join('\n'))
  const [isKept, setKept] = useState(false)
  const work: FurtherWork = { kind: 'recheck', check, protect: protect.split('\n'), is_kept: isKept }
  return (
    <WorkDialog
      {...props}
      title={words('recheck')}
      action={words('recheck')}
      work={check.trim() ? work : undefined}
    >
      <Field label={words('check')} hint={t('recheckHint')}>
        <TextInput
          data-autofocus
          code
          rows={Math.max(2, check.split('\n').length)}
          value={check}
          onChange={setCheck}
        />
      </Field>
      <Field label={words('protect')} hint={words('protectHint')}>
        <TextInput code rows={2} value={protect} placeholder={words('none')} onChange={setProtect} />
      </Field>
      <Checkbox label={t('keep')} checked={isKept} onChange={setKept} />
    </WorkDialog>
  )
}

export function ResumeDialog(props: Props) {
  const t = useText(text)
  const title = useText(shared)('resume')
  const { round, view } = props
  const lost = round.candidates.filter((_, index) => view.candidates[index]?.could_not_work)
  const [labels] = useState(lost.map(({ label }) => label.toUpperCase()).join(', '))
  return (
    <WorkDialog {...props} title={title} action={title} work={{ kind: 'resume' }}>
      <div>{labels ? t('resumeHint', { labels }) : t('resumeChecks')}</div>
    </WorkDialog>
  )
}
