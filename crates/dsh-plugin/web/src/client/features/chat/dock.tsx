// Above the composer: what the next message will cost, or the decision that it waits for.
import { useEffect } from 'react'
import {
  Cell,
  type ClientContext,
  Popover,
  Problem,
  type SessionProps,
  useCell,
  useStatus,
  useText,
} from '../../frame'
import { Gate } from './gate'
import { modelOf } from './routes'
import { useSaveError } from './saving'
import { SetupForm } from './setup'
import { useChat } from './state'
import { text } from './text'

const composer = new Cell<ClientContext['conversation'] | undefined>(undefined)

export function followComposer(ctx: ClientContext): void {
  ctx.inject(['conversation'], (scope) => composer.set(scope.conversation))
}

/** Only a courtesy: the sidecar refuses a message that gets past it. */
function useBlock(session: string, reason: string | undefined): void {
  const blocks = useCell(composer)?.blocks
  useEffect(() => {
    if (!blocks || reason === undefined) return
    blocks.set(session, { reason })
    return () => blocks.set(session, undefined)
  }, [blocks, session, reason])
}

export function Dock({ sessionId: session }: SessionProps) {
  const t = useText(text)
  const known = useChat(session)
  // Without a sidecar nothing could lift the gate.
  const chat = useStatus().kind === 'active' ? known : undefined
  const saveError = useSaveError(session)
  useBlock(session, chat?.gate ? t('gatePlaceholder') : undefined)

  if (chat?.gate) return <Gate key={chat.gate} turn={{ session, message: chat.gate }} chat={chat} />
  if (!chat?.setup.enabled) return null
  const { routes, check, blind } = chat.setup
  const command = (check ?? chat.defaults.check)?.trim()
  // A round that waits for the correction says so itself, and this would cover it.
  const problem = saveError ?? (chat.is_running ? null : (chat.project_problem ?? chat.pattern_problem))
  return (
    <>
      {problem && (
        <div className="dshx dshx-dock">
          <Problem>{problem}</Problem>
        </div>
      )}
      <div className="dshx dshx-dock dshx-chat-dock">
        <span className="dshx-grow dshx-clip">
          {t(blind ? 'comparingBlind' : 'comparing', { models: routes.map(modelOf).join(' · ') })}
        </span>
        <span className="dshx-clip dshx-chat-dock-check">
          {command ? <code className="dshx-code">{command}</code> : t('noCheck')}
        </span>
        <Popover label={t('setUp')} width={560} active>
          <SetupForm key={session} session={session} chat={chat} />
        </Popover>
      </div>
    </>
  )
}
