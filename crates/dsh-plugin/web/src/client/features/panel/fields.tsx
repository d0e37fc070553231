// Fields and questions that the forms for a trial and for mining share.
import { type ReactNode, useId } from 'react'
import type { CommandsAnswer, ProjectCommands } from '../../../generated'
import { Button, Field, TextInput, useText } from '../../frame'
import { CommandsToConfirm } from '../chat/question'
import { text as chatText } from '../chat/text'
import { text } from './text'

interface TextFieldProps {
  label: string
  hint?: ReactNode
  value: string
  onChange(value: string): void
}

export function FolderField(props: {
  value: string
  folders: string[]
  error?: string
  onChange(value: string): void
}) {
  const t = useText(text)
  const list = useId()
  return (
    <>
      <Field label={t('folder')} error={props.error}>
        <TextInput code required list={list} value={props.value} onChange={props.onChange} />
      </Field>
      <datalist id={list}>
        {props.folders.map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </>
  )
}

export function CommandField({
  label,
  hint,
  value,
  placeholder,
  onChange,
}: TextFieldProps & { placeholder: string }) {
  // An edited command counts as the user's own, so none of it may be out of sight.
  const rows = value.split('\n').reduce((rows, line) => rows + 1 + Math.floor(line.length / 30), 1)
  return (
    <Field label={label} hint={hint}>
      <TextInput code rows={rows} value={value} placeholder={placeholder} onChange={onChange} />
    </Field>
  )
}

export function CountField({ label, hint, value, onChange }: TextFieldProps) {
  return (
    <Field label={label} hint={hint}>
      <TextInput required type="number" min={1} value={value} onChange={onChange} />
    </Field>
  )
}

interface ConsentProps {
  commands: ProjectCommands
  /** Says which file asks, if that is not dshx.toml. */
  intro?: string
  busy: boolean
  onAnswer(answer: CommandsAnswer): void
}

export function Consent({ commands, intro, busy, onAnswer }: ConsentProps) {
  const chat = useText(chatText)
  return (
    <section
      ref={reveal}
      className="dshx-chat-question dshx-stack"
      aria-label={chat('question')}
      aria-live="polite"
    >
      <CommandsToConfirm commands={commands} intro={intro} />
      <div className="dshx-row">
        <Button
          guarded
          variant="primary"
          disabled={busy}
          onClick={() => onAnswer({ kind: 'allow', commands })}
        >
          {chat('allow')}
        </Button>
        {!intro && (
          <Button guarded disabled={busy} onClick={() => onAnswer({ kind: 'skip' })}>
            {chat('skipCommands')}
          </Button>
        )}
      </div>
    </section>
  )
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: 'nearest' })
}
