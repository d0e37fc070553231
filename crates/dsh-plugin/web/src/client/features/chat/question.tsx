// What the user must settle before any model is paid.
import { useEffect, useRef } from 'react'
import type { ChatAnswer, ChatQuestion, ProjectCommands } from '../../../generated'
import { Button, call, Problem, useAction, useText } from '../../frame'
import { Refusal } from '../verdict/refusal'
import { saveSetup } from './saving'
import { text } from './text'

/** Spells out what could hide or reorder part of a command that the user is about to allow. */
function visible(command: string): string {
  return command.replace(/(?!\n)\p{C}/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`)
}

export function CommandsToConfirm({ commands, intro }: { commands: ProjectCommands; intro?: string }) {
  const t = useText(text)
  return (
    <>
      <div>{intro ?? t('confirmCommands')}</div>
      <dl>
        {(['setup', 'check', 'copy'] as const).map((key) => {
          const value = [commands[key] ?? []].flat().join('\n')
          return (
            value && (
              <div key={key}>
                <dt>{t(key)}</dt>
                <dd className="dshx-pre">{visible(value)}</dd>
              </div>
            )
          )
        })}
      </dl>
    </>
  )
}

export function Question({ session, question }: { session: string; question: ChatQuestion }) {
  const t = useText(text)
  const { run, busy, error } = useAction()
  const send = (answer: ChatAnswer) =>
    run(async () => (await saveSetup(session)) && call('chat.answer', { session, answer }))
  const end = useRef<HTMLElement>(null)
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new question must come into view
  useEffect(() => void end.current?.scrollIntoView({ block: 'nearest' }), [question.kind])
  const choice = (label: string, answer: ChatAnswer, variant?: 'primary') => (
    <Button variant={variant} guarded disabled={busy} onClick={() => send(answer)}>
      {label}
    </Button>
  )
  return (
    <section
      ref={end}
      className="dshx-chat-question dshx-stack"
      aria-label={t('question')}
      aria-live="polite"
    >
      {question.kind === 'commands' && (
        <>
          <CommandsToConfirm commands={question.commands} />
          <div className="dshx-row">
            {choice(t('allow'), { kind: 'allow', commands: question.commands }, 'primary')}
            {choice(t('skipCommands'), { kind: 'skip_commands' })}
          </div>
        </>
      )}
      {question.kind === 'uncommitted' && (
        <>
          <div>{t('uncommitted', { n: question.total })}</div>
          <pre className="dshx-pre">
            {[...question.files, ...(question.total > question.files.length ? ['…'] : [])].join('\n')}
          </pre>
          <div className="dshx-row">
            {choice(t('include'), { kind: 'include_uncommitted' }, 'primary')}
            {choice(t('fromLastCommit'), { kind: 'from_last_commit' })}
            {choice(t('retry'), { kind: 'retry' })}
          </div>
        </>
      )}
      {question.kind === 'refused' && (
        <Refusal refusal={question.refusal} busy={busy} onWaive={(waiver) => send({ kind: 'waive', waiver })}>
          {choice(t('retry'), { kind: 'retry' }, 'primary')}
        </Refusal>
      )}
      {question.kind === 'invalid' && (
        <>
          <Problem>{question.problem}</Problem>
          <div>{choice(t('retry'), { kind: 'retry' }, 'primary')}</div>
        </>
      )}
      {error && <Problem>{error}</Problem>}
    </section>
  )
}
