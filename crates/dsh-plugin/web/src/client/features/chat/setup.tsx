// The switch at the model selector, and the form behind "Set up".
import { useRef, useState } from 'react'
import type { ChatSetup, ChatState } from '../../../generated'
import {
  Button,
  Checkbox,
  call,
  Field,
  Notice,
  Problem,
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
import { another, rememberRoutes } from './routes'
import { editSetup, saveSetup, unsavedSetup, useSaveError, useSendWhenSaved } from './saving'
import { setChat, useChat, useChatLoader } from './state'
import { text } from './text'

const [MIN_CANDIDATES, MAX_CANDIDATES] = [1, 8]

export function ComparisonSwitch({ sessionId: session, useSessions }: SessionProps) {
  const t = useText(text)
  const isChild = useSessions((list) => list.byId[session]?.origin === 'subagent')
  const loadError = useChatLoader(isChild ? undefined : session)
  const problem = useSaveError(session) ?? loadError
  const chat = useChat(session)
  const isActive = useStatus().kind === 'active'
  const anchor = useRef<HTMLSpanElement>(null)
  useSendWhenSaved(session, anchor)
  if (isChild || !isActive || !(chat || problem)) return null

  const toggle = (enabled: boolean) =>
    chat && editSetup(session, { ...(unsavedSetup(session) ?? chat.setup), enabled })
  return (
    <span
      ref={anchor}
      className="dshx dshx-chat-switch"
      title={problem ?? t('switchHint')}
      data-failed={problem}
    >
      <Switch label={t('switch')} checked={chat?.setup.enabled ?? false} disabled={!chat} onChange={toggle} />
    </span>
  )
}

export function SetupForm({ session, chat }: { session: string; chat: ChatState }) {
  const t = useText(text)
  const known = useRoutes()
  const [setup, setSetup] = useState(unsavedSetup(session) ?? chat.setup)
  const [isInProject, setInProject] = useState(false)
  const { run, busy, error } = useAction()
  const problem = useSaveError(session) ?? error
  const change = (part: Partial<ChatSetup>) => {
    const next = { ...setup, ...part }
    setSetup(next)
    setInProject(false)
    rememberRoutes(next.routes)
    editSetup(session, next)
  }
  const saveToProject = () =>
    run(async () => {
      if (!(await saveSetup(session))) return
      const saved = await call('chat.save_setup', { session })
      setChat(session, saved)
      setSetup(saved.setup)
      setInProject(true)
    })
  const { routes } = setup
  const check = setup.check ?? chat.defaults.check ?? ''
  // An edited command counts as the user's own, so none of it may be out of sight.
  const checkRows = check.split('\n').reduce((rows, line) => rows + 1 + Math.floor(line.length / 25), 0)
  const isEdited = setup.check !== null || setup.protect !== null

  return (
    <div className="dshx-stack">
      <fieldset className="dshx-chat-group">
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
                guarded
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
        <Field label={t('protect')} hint={t('protectHint')} error={chat.pattern_problem ?? undefined}>
          <TextInput
            code
            rows={2}
            value={(setup.protect ?? chat.defaults.protect).join('\n')}
            placeholder={t('none')}
            aria-invalid={chat.pattern_problem !== null}
            onChange={(lines) => change({ protect: lines.split('\n') })}
          />
        </Field>
      </div>
      {isEdited && (
        <div className="dshx-row">
          <Button guarded disabled={busy || chat.pattern_problem !== null} onClick={saveToProject}>
            {t('saveToProject')}
          </Button>
          <Button guarded onClick={() => change({ check: null, protect: null })}>
            {t('useProject')}
          </Button>
        </div>
      )}
      {isInProject && <Notice tone="success">{t('savedToProject')}</Notice>}
      {problem && <Problem>{problem}</Problem>}
    </div>
  )
}
