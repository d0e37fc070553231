// Above the composer: what the next message will cost, or the decision that it waits for.
import { useEffect } from 'react'
import type { TurnRef } from '../../../generated'
import {
  Cell,
  type ClientContext,
  call,
  Notice,
  Popover,
  type SessionProps,
  useAction,
  useCell,
  useQuery,
  useStatus,
  useText,
} from '../../frame'
import { Discard } from './discard'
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

/** The chat scrolls to the last card, which may be a loser's, so the bar says who leads. */
function Ranking({ turn }: { turn: TurnRef }) {
  return useQuery('chat.turn', turn).data?.ruling?.ranking ?? null
}

export function Dock({ sessionId: session }: SessionProps) {
  const t = useText(text)
  const known = useChat(session)
  // Without a sidecar nothing could lift the gate.
  const chat = useStatus().kind === 'active' ? known : undefined
  const { run, busy, error } = useAction()
  useBlock(session, chat?.gate ? t('gatePlaceholder') : undefined)

  if (chat?.gate) {
    const turn = { session, message: chat.gate }
    const discard = () => run(() => call('chat.decide', { turn, decision: { kind: 'discard' } }))
    return (
      <div className="dshx dshx-dock dshx-chat-dock" data-dshx-gate>
        <span className="dshx-grow" role="status">
          {error ?? t('gate')} {!error && <Ranking turn={turn} />}
        </span>
        <Discard key={chat.gate} busy={busy} onDiscard={discard} />
      </div>
    )
  }
  if (!chat?.setup.enabled) return null
  const { routes, check, blind } = chat.setup
  const command = (check ?? chat.defaults.check)?.trim()
  return (
    <>
      {chat.project_problem && (
        <div className="dshx-dock">
          <Notice tone="error">{chat.project_problem}</Notice>
        </div>
      )}
      <div className="dshx dshx-dock dshx-chat-dock">
        <span className="dshx-grow dshx-clip">
          {t(blind ? 'comparingBlind' : 'comparing', {
            models: routes.map((route) => route.replace(/^[^/]*\//, '')).join(' · '),
          })}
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
