// Under a message that was refused: a way to send it again.
import { Button, type SessionProps, useText } from '../../frame'
import { text } from './text'

export function Restore({ message, useInput, inputActions }: SessionProps & { message: string }) {
  const t = useText(text)
  const draft = useInput((input) => input?.draft ?? '')
  const restore = () => {
    if (!draft.includes(message)) inputActions?.setDraft(draft.trim() ? `${draft}\n\n${message}` : message)
  }
  if (!message.trim()) return null
  return (
    <div className="dshx">
      <Button onClick={restore}>{t('restore')}</Button>
    </div>
  )
}
