// A round under the message that started it.
import { type ReactNode, useState } from 'react'
import type { TurnRef } from '../../../generated'
import { Dialog, Notice, type SessionProps, useText } from '../../frame'
import { Board } from './board'
import { useFocusAtEnd } from './focus'
import { Restore } from './restore'
import { stateOf, useChat, useOutsideChanges, useTurn } from './state'
import { text } from './text'

type NodeProps = SessionProps & { node: { id: string; data: string } }

export function RoundNode({ node, ...props }: NodeProps) {
  const session = props.sessionId
  const chat = useChat(session)
  if (!chat?.messages.includes(node.id)) return null
  const refused = <Restore {...props} message={node.data} />
  return (
    <Turn
      turn={{ session, message: node.id }}
      gateVersion={chat.gate === node.id ? chat.gate_version : null}
      refused={refused}
    />
  )
}

interface TurnProps {
  turn: TurnRef
  /** `null` unless the chat waits for this round. */
  gateVersion: string | null
  refused: ReactNode
}

function Turn({ turn, gateVersion, refused }: TurnProps) {
  const isGate = gateVersion !== null
  const t = useText(text)
  const { view, error, reload } = useTurn(turn, gateVersion)
  useOutsideChanges(view, reload)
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
