// The Expert Consult tab of the settings page.
import { useState } from 'react'
import type { AutoMode } from '../../../../generated'
import {
  Button,
  Checkbox,
  call,
  Dialog,
  format,
  Notice,
  TextInput,
  useAction,
  useQuery,
  useText,
} from '../../../frame'
import { SettingGroup, SettingRow, SettingSelect, useSetting } from '../../settings'
import { isTickOf, useWords } from '../words'
import { Backends } from './backends'
import { useEfforts } from './editor'
import { Roles } from './roles'
import { text } from './text'

const MODES = ['off', 'remind', 'hard-remind'] as const

function Spending() {
  const t = useText(text)
  const spending = useQuery('consult.spending', null, 'consult.changed').data
  if (!spending?.count) return null
  const { count, unpriced, cost_usd } = spending
  const known = cost_usd === null ? 'spentUnknown' : unpriced > 0 ? 'spentAtLeast' : 'spent'
  return t(known, { count, unpriced, cost: format.money(cost_usd) })
}

export function ConsultTab() {
  const t = useText(text)
  const words = useWords()
  const efforts = useEfforts()
  const mode = useSetting<AutoMode>('consult.auto.mode').value
  return (
    <div className="dshx-consult-settings">
      <Notice tone="info">
        {words.t('quota')} {t('applies')} <Spending />
      </Notice>
      <Backends />
      <Roles />
      <SettingGroup title={t('auto')}>
        <SettingSelect
          name="consult.auto.mode"
          label={t('mode')}
          hint={t(`hint.${mode}`)}
          options={MODES.map((value) => ({ value, label: t(`mode.${value}`) }))}
        />
        <Ticks />
        <Limit name="auto.cap_per_role" label={t('cap')} refusal={t('badCount', { max: 50 })} />
      </SettingGroup>
      <SettingGroup title={t('limits')}>
        <SettingSelect name="consult.effort" label={t('effort')} options={efforts} />
        <Limit name="timeout" label={t('timeout')} refusal={t('badTime')} />
        <Limit name="max_turns" label={t('maxTurns')} refusal={t('badCount', { max: 1000 })} />
        <Limit name="max_cost_usd" label={t('maxCost')} hint={t('maxCostHint')} refusal={t('badAmount')} />
        <Limit name="max_panel_roles" label={t('maxPanel')} refusal={t('badCount', { max: 32 })} />
      </SettingGroup>
      <Reset />
    </div>
  )
}

/** The sidecar decides whether a value is refused; `refusal` says so in the page's language. */
function Limit({ name, refusal, ...row }: { name: string; label: string; hint?: string; refusal: string }) {
  const setting = useSetting<string | number>(`consult.${name}`, row.label)
  return (
    <SettingRow {...row} error={setting.error && refusal}>
      {(described) => (
        <TextInput
          {...described}
          value={setting.value}
          placeholder={String(setting.default)}
          onChange={setting.type}
        />
      )}
    </SettingRow>
  )
}

function Ticks() {
  const t = useText(text)
  const { roles, label } = useWords()
  const ticks = useSetting<string[]>('consult.auto.roles')
  const tick = (name: string, on: boolean) =>
    ticks.set([...ticks.value.filter((other) => !isTickOf(other, name)), ...(on ? [name] : [])])
  const enabled = roles.filter((role) => role.enabled).map((role) => role.name)
  // A tick of a role that has gone is listed too, so that it can be taken away.
  const stray = ticks.saved.filter((tick) => !enabled.some((name) => isTickOf(tick, name)))
  return (
    <SettingRow wide label={t('ticked')}>
      {() => (
        <div className="dshx-row dshx-grow dshx-consult-ticks">
          {[...new Set([...enabled, ...stray])].map((name) => (
            <Checkbox
              key={name}
              label={label(name)}
              checked={ticks.value.some((tick) => isTickOf(tick, name))}
              onChange={(on) => tick(name, on)}
            />
          ))}
        </div>
      )}
    </SettingRow>
  )
}

function Reset() {
  const t = useText(text)
  const [asking, setAsking] = useState(false)
  const action = useAction()
  const section = useSetting('consult')
  const reset = () =>
    action.run(async () => {
      const [refusal] = Object.values(await call('settings.save', { edits: { consult: { json: null } } }))
      if (refusal) throw new Error(refusal)
      section.revert()
      setAsking(false)
    })
  return (
    <div>
      <Button variant="danger" onClick={() => setAsking(true)}>
        {t('reset')}
      </Button>
      {asking && (
        <Dialog title={t('reset')} onClose={() => setAsking(false)}>
          <div className="dshx-row">
            <span className="dshx-grow">{action.error ?? t('resetWarning')}</span>
            <Button variant="danger" disabled={action.busy} onClick={reset}>
              {t('confirmReset')}
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  )
}
