// A section for each backend, with its connection test.
import { useState } from 'react'
import type { Consultation, ExpertEffort } from '../../../../generated'
import { Badge, Button, call, Notice, RouteSelect, useAction, useRoutes, useText } from '../../../frame'
import { SettingGroup, SettingRow, SettingText, useSetting } from '../../settings'
import { Failure, Figures } from '../card'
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

function Section({ backend }: { backend: Backend }) {
  const t = useText(text)
  const agent = useSetting<string>('consult.agent')
  const model = useSetting<string | null>('consult.model')
  const fallback = useSetting<string | null>('consult.fallback')
  const effort = useSetting<ExpertEffort | null>('consult.effort')
  const first = useRoutes()?.routes[0]
  const [route, setRoute] = useState<string>()
  const isDefault = backendOf(agent.value) === backend
  const idle = backend === 'dsh' ? (route ?? (first ? `${first.provider}/${first.model}` : '')) : backend
  const spec = isDefault ? agent.value : idle

  const action = useAction()
  const [result, setResult] = useState<Consultation>()
  // It tries what is on the page, saved or not.
  const test = async () => {
    setResult(undefined)
    const own = (value: string | null) => (isDefault && value) || null
    const choice = {
      agent: spec,
      model: own(model.value),
      fallback: own(fallback.value),
      effort: effort.value || null,
    }
    setResult(await action.run(() => call('consult.test', choice)))
  }
  const choose = (next: string) => {
    agent.set(next)
    model.set(null)
    if (!isDefault) fallback.set(null)
  }

  return (
    <SettingGroup title={backend === 'dsh' ? t('dsh') : PROGRAMS[backend]}>
      <div className="dshx-row dshx-consult-backend">
        <span className="dshx-grow">{t(`about.${backend}`)}</span>
        {isDefault ? (
          <Badge tone="info">{t('isDefault')}</Badge>
        ) : (
          <Button disabled={!spec} onClick={() => choose(spec)}>
            {t('makeDefault')}
          </Button>
        )}
        <Button disabled={!spec || action.busy} onClick={test}>
          {t(action.busy ? 'testing' : 'test')}
        </Button>
      </div>
      {action.error && <Notice tone="error">{action.error}</Notice>}
      {result && (
        <div className="dshx-consult-test">
          {result.ok ? <Notice tone="success">{t('connected')}</Notice> : <Failure answer={result} />}
          <Figures answer={result} />
        </div>
      )}
      {backend === 'dsh' && (
        <SettingRow wide label={t('route')}>
          {() => <RouteSelect label={t('route')} value={spec} onChange={isDefault ? choose : setRoute} />}
        </SettingRow>
      )}
      {isDefault && backend !== 'dsh' && (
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
