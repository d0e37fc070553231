// A round under the message that started it.
import { type ReactNode, useState } from 'react'
import type { TurnRef } from '../../../generated'
import { Dialog, Notice, type SessionProps, useText } from '../../frame'
import { Board } from './board'
import { useFocusAtEnd } from './focus'
import { Restore } from './restore'
import { stateOf, useChat, useFreshUndo, useTurn } from './state'
import { text } from './text'

type NodeProps = SessionProps & { node: { id: string; data: string } }

export function RoundNode({ node, ...props }: NodeProps) {
  const session = props.sessionId
  const chat = useChat(session)
  if (!chat?.messages.includes(node.id)) return null
  const refused = <Restore {...props} message={node.data} />
  return <Turn turn={{ session, message: node.id }} isGate={chat.gate === node.id} refused={refused} />
}

function Turn({ turn, isGate, refused }: { turn: TurnRef; isGate: boolean; refused: ReactNode }) {
  const t = useText(text)
  const { view, error, reload } = useTurn(turn, isGate)
  useFreshUndo(view, reload)
  const [isWide, setWide] = useState(false)
  const section = useFocusAtEnd(typeof view?.revision === 'number', isGate)
  if (!view) return error ? <Notice>{t('unavailable', { error })}</Notice> : null
  const { round } = view
  if (!round) return refused
  return (
    <section
      ref={section}
      tabIndex={-1}
      className="dshx dshx-chat-round"
      aria-label={t('switch')}
      data-dshx-round={stateOf(view, round)}
    >
      <Board turn={turn} view={view} round={round} isGate={isGate} onWiden={() => setWide(true)} />
      {isWide && (
        <Dialog wide title={round.title || t('switch')} onClose={() => setWide(false)}>
          <Board turn={turn} view={view} round={round} isGate={isGate} />
        </Dialog>
      )}
    </section>
  )
}
