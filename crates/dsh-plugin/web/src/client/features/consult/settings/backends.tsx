// A section for each backend, with its connection test.
import type { ExpertEffort } from '../../../../generated'
import { Badge, Button, Cell, Notice, RouteSelect, useCell, useRoutes, useText } from '../../../frame'
import { SettingGroup, SettingRow, SettingText, useSetting } from '../../settings'
import { ConnectionTest } from '../connection'
import { text } from './text'

export const PROGRAMS = { claude: 'Claude Code', codex: 'Codex' }
const BACKENDS = ['claude', 'codex', 'dsh'] as const
type Backend = (typeof BACKENDS)[number]

export function backendOf(agent: string): Backend | undefined {
  return /^[^:]+\//.test(agent) ? 'dsh' : BACKENDS.find((name) => agent.split(/[:@]/)[0] === name)
}

export function Backends() {
  const t = useText(text)
  const agent = useSetting<string>('consult.agent').value
  return (
    <>
      {!backendOf(agent) && <Notice>{t('otherDefault', { agent })}</Notice>}
      {BACKENDS.map((backend) => (
        <Section key={backend} backend={backend} />
      ))}
    </>
  )
}

interface Choice {
  agent: string
  model: string | null
  fallback: string | null
}

/** What each backend had when another became the default, so that going back loses nothing. */
const setAside = new Cell<Partial<Record<Backend, Choice>>>({})

function Section({ backend }: { backend: Backend }) {
  const t = useText(text)
  const agent = useSetting<string>('consult.agent')
  const model = useSetting<string | null>('consult.model')
  const fallback = useSetting<string | null>('consult.fallback')
  const effort = useSetting<ExpertEffort | null>('consult.effort')
  const first = useRoutes()?.routes[0]
  const aside = useCell(setAside)
  const current = backendOf(agent.value)
  const isDefault = current === backend
  const inForce = { agent: agent.value, model: model.value || null, fallback: fallback.value || null }
  const plain = backend === 'dsh' ? (first ? `${first.provider}/${first.model}` : '') : backend
  const choice = isDefault ? inForce : (aside[backend] ?? { agent: plain, model: null, fallback: null })
  const spec = choice.agent

  const apply = (next: Choice) => {
    agent.set(next.agent)
    model.set(next.model)
    fallback.set(next.fallback)
  }
  const makeDefault = () => {
    if (current) setAside.set({ ...aside, [current]: inForce })
    apply(choice)
  }
  const chooseRoute = (route: string) => {
    const next = { ...choice, agent: route, model: null }
    if (isDefault) apply(next)
    else setAside.set({ ...aside, [backend]: next })
  }

  return (
    <SettingGroup title={backend === 'dsh' ? t('dsh') : PROGRAMS[backend]}>
      <ConnectionTest {...choice} effort={effort.value || null}>
        <span className="dshx-grow">{t(`about.${backend}`)}</span>
        {isDefault ? (
          <Badge tone="info">{t('isDefault')}</Badge>
        ) : (
          <Button disabled={!spec} onClick={makeDefault}>
            {t('makeDefault')}
          </Button>
        )}
      </ConnectionTest>
      {backend === 'dsh' && (
        <SettingRow wide label={t('route')}>
          {() => <RouteSelect label={t('route')} value={spec} onChange={chooseRoute} />}
        </SettingRow>
      )}
      {isDefault && (backend !== 'dsh' || model.value !== null) && (
        <SettingText
          name="consult.model"
          label={t('model')}
          placeholder={/:([^@]+)/.exec(spec)?.[1] ?? t('modelDefault')}
        />
      )}
      {isDefault && (
        <SettingText
          name="consult.fallback"
          label={t('fallback')}
          hint={t('fallbackHint')}
          placeholder={t('none')}
        />
      )}
    </SettingGroup>
  )
}
