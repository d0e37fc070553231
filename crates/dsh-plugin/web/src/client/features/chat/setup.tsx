// The switch at the model selector, and the form behind "Set up".
import { useRef, useState } from 'react'
import type { ChatSetup, ChatState, Routes } from '../../../generated'
import {
  Button,
  Checkbox,
  call,
  Field,
  Notice,
  RouteSelect,
  type SessionProps,
  Switch,
  TextInput,
  useAction,
  useRoutes,
  useStatus,
  useText,
} from '../../frame'
import { InitOffer } from './init'
import { useChat, useChatLoader } from './state'
import { text } from './text'

const [MIN_CANDIDATES, MAX_CANDIDATES] = [2, 8]
const LAST_ROUTES = 'dshx.chat.routes'

/** A route that is not yet chosen, of the first one's provider if it has another. */
function another(chosen: string[], { routes, default: usual }: Routes): string {
  const all = routes.map((route) => `${route.provider}/${route.model}`)
  const first = chosen[0] ?? usual ?? all[0] ?? ''
  const unused = [first, ...all].filter(
    (id) => !chosen.some((route) => route.split('@')[0] === id.split('@')[0]),
  )
  return unused.find((id) => id.split('/')[0] === first.split('/')[0]) ?? unused[0] ?? first
}

function firstChoice(known: Routes): string[] {
  const remembered = (localStorage.getItem(LAST_ROUTES) ?? '').split('\n')
  const chosen = remembered.filter((route) => known.providers.includes(route.split('/')[0] ?? ''))
  while (chosen.length < MIN_CANDIDATES) chosen.push(another(chosen, known))
  return chosen
}

export function ComparisonSwitch({ sessionId: session, useSessions }: SessionProps) {
  const t = useText(text)
  const isChild = useSessions((list) => list.byId[session]?.origin === 'subagent')
  const problem = useChatLoader(isChild ? undefined : session)
  const chat = useChat(session)
  const isActive = useStatus().kind === 'active'
  const { run, error } = useAction()
  if (isChild || !isActive || !(chat || problem)) return null

  const toggle = (enabled: boolean) =>
    run(async () => {
      if (!chat) return
      const routes =
        chat.setup.routes.length > 0 ? chat.setup.routes : firstChoice(await call('routes', null))
      await call('chat.setup', { session, setup: { ...chat.setup, enabled, routes } })
    })
  return (
    <span
      className="dshx dshx-chat-switch"
      title={error ?? problem ?? t('switchHint')}
      data-failed={error ?? problem}
    >
      <Switch label={t('switch')} checked={chat?.setup.enabled ?? false} disabled={!chat} onChange={toggle} />
    </span>
  )
}

export function SetupForm({ session, chat }: { session: string; chat: ChatState }) {
  const t = useText(text)
  const known = useRoutes()
  // Edits show at once, and are saved one after another so that the last one wins.
  const [setup, setSetup] = useState(chat.setup)
  const saving = useRef<Promise<unknown>>(Promise.resolve())
  const { run, error } = useAction()
  const change = (part: Partial<ChatSetup>) => {
    const next = { ...setup, ...part }
    setSetup(next)
    localStorage.setItem(LAST_ROUTES, next.routes.join('\n'))
    saving.current = saving.current.then(() => run(() => call('chat.setup', { session, setup: next })))
  }
  const { routes } = setup
  const check = setup.check ?? chat.defaults.check ?? ''
  // An edited command counts as the user's own, so none of it may be out of sight.
  const checkRows = check.split('\n').reduce((rows, line) => rows + 1 + Math.floor(line.length / 25), 0)
  const isEdited = setup.check !== null || setup.protect !== null

  return (
    <div className="dshx-stack">
      <fieldset className="dshx-chat-routes">
        <legend>{t('models')}</legend>
        {routes.map((route, index) => {
          const label = t('model', { n: index + 1 })
          return (
            <div className="dshx-row" key={label}>
              <RouteSelect
                label={label}
                value={route}
                onChange={(value) => change({ routes: routes.with(index, value) })}
              />
              <Button
                variant="ghost"
                aria-label={t('remove', { label })}
                disabled={routes.length <= MIN_CANDIDATES}
                onClick={() => change({ routes: routes.toSpliced(index, 1) })}
              >
                ✕
              </Button>
            </div>
          )
        })}
        <div className="dshx-row">
          <Button
            disabled={!known || routes.length >= MAX_CANDIDATES}
            onClick={() => known && change({ routes: [...routes, another(routes, known)] })}
          >
            {t('add')}
          </Button>
          <span className="dshx-muted">{t('billed')}</span>
        </div>
      </fieldset>
      <Checkbox label={t('blind')} checked={setup.blind} onChange={(blind) => change({ blind })} />
      <InitOffer session={session} hasCheck={setup.check !== null || chat.defaults.check !== null} />
      <div className="dshx-chat-procedure">
        <Field label={t('check')} hint={t('checkHint')}>
          <TextInput
            code
            rows={Math.max(2, checkRows)}
            value={check}
            placeholder={t('none')}
            onChange={(value) => change({ check: value })}
          />
        </Field>
        <Field label={t('protect')} hint={t('protectHint')}>
          <TextInput
            code
            rows={2}
            value={(setup.protect ?? chat.defaults.protect).join('\n')}
            placeholder={t('none')}
            onChange={(lines) => change({ protect: lines.split('\n') })}
          />
        </Field>
      </div>
      {isEdited && (
        <div>
          <Button onClick={() => change({ check: null, protect: null })}>{t('useProject')}</Button>
        </div>
      )}
      {error && <Notice tone="error">{error}</Notice>}
    </div>
  )
}
