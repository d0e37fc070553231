// The controls of one session's policy. What is left on "inherit" follows the settings.
import { useState } from 'react'
import type { AdvisorStatus } from '../../../generated'
import { Badge, Field, Notice, Select, TextInput, useQuery, useText } from '../../frame'
import { text } from './text'
import { MODES, WAITS } from './view'

export type Change = (name: string, input: string) => unknown

interface Props {
  status: AdvisorStatus
  change: Change
}

export function Policy({ status, change }: Props) {
  const t = useText(text)
  const { policy } = status
  const modes = [
    { value: 'inherit', label: t('inherit') },
    ...MODES.map((value) => ({ value, label: t(`mode.${value}`) })),
  ]
  const typed = (label: string, command: string, value: unknown, placeholder = t('inherit')) => (
    <Field label={label}>
      <Committed
        key={String(value)}
        value={String(value ?? '')}
        placeholder={placeholder}
        onCommit={(input) => change('advisor', `${command} ${input || 'inherit'}`)}
      />
    </Field>
  )
  return (
    <div className="dshx-stack">
      <div className="dshx-advisor-fields">
        <Field label={t('mode')}>
          <Select
            value={policy.mode ?? 'inherit'}
            options={modes}
            onChange={(mode) => change('advisor', `mode ${mode}`)}
          />
        </Field>
        {typed(t('timeout'), 'timeout', policy.timeout, status.timeout)}
        {status.profiles.length > 0 && (
          <Field label={t(status.is_profile_locked ? 'lockedProfile' : 'profile')}>
            <Select
              value={status.profile ?? ''}
              options={status.profiles.map(({ id, label }) => ({ value: id, label }))}
              onChange={(id) => change('advisor', `profile ${id}`)}
            />
          </Field>
        )}
      </div>
      <table>
        <thead>
          <tr>
            {(['trigger', 'main', 'subagents', 'wait'] as const).map((column) => (
              <th key={column} scope="col">
                {t(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {status.triggers.map(({ trigger, wait, ...isOn }) => (
            <tr key={trigger}>
              <th scope="row">{t(`trigger.${trigger}`)}</th>
              {(['main', 'subagents'] as const).map((who) => (
                <td key={who}>
                  <OnOff
                    label={`${t(`trigger.${trigger}`)}: ${t(who)}`}
                    value={policy[who][trigger]}
                    isOn={isOn[who]}
                    onChange={(state) => change('advisor-trigger', `${trigger} ${state} ${who}`)}
                  />
                </td>
              ))}
              <td>
                {trigger !== 'manual' && (
                  <Select
                    aria-label={`${t(`trigger.${trigger}`)}: ${t('wait')}`}
                    value={policy.waits[trigger] ?? 'inherit'}
                    options={[
                      {
                        value: 'inherit',
                        label: policy.waits[trigger]
                          ? t('inherit')
                          : t('inherited', { value: t(`wait.${wait}`) }),
                      },
                      ...WAITS.map((value) => ({ value, label: t(`wait.${value}`) })),
                    ]}
                    onChange={(value) => change(`advisor-${trigger}-wait`, value)}
                  />
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="dshx-advisor-fields">
        {typed(t('maxDepth'), 'coverage depth', policy.coverage.max_depth)}
        {typed(t('includeLabels'), 'coverage include', policy.coverage.include_labels)}
        {typed(t('excludeLabels'), 'coverage exclude', policy.coverage.exclude_labels)}
      </div>
    </div>
  )
}

export function Tools({ session, status, change }: Props & { session: string }) {
  const t = useText(text)
  const { data: tools = [], error } = useQuery('advisor.catalog', { session }, 'advisor.changed')
  if (error) return <Notice tone="error">{error}</Notice>
  // Tools that only read come first; the order must not move while one is being switched.
  const offered = tools
    .filter((tool) => !tool.is_blocked)
    .sort((a, b) => Number(a.may_edit) - Number(b.may_edit))
  return (
    <div className="dshx-stack">
      <small className="dshx-muted">{t('toolsHint')}</small>
      <table>
        <tbody>
          {offered.map(({ name, ...tool }) => (
            <tr key={name}>
              <th scope="row">
                <code>{name}</code>{' '}
                {tool.may_edit && <Badge tone={tool.is_granted ? 'warn' : 'neutral'}>{t('mayEdit')}</Badge>}{' '}
                {tool.is_outside_profile && <Badge>{t('outsideProfile')}</Badge>}
              </th>
              <td>
                <OnOff
                  label={name}
                  value={status.policy.tools[name]}
                  isOn={tool.is_granted}
                  onChange={(state) => change('advisor-tool', `${name} ${state}`)}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function OnOff(props: {
  label: string
  value: boolean | null | undefined
  isOn: boolean
  onChange(state: string): void
}) {
  const t = useText(text)
  const inForce = props.isOn ? 'on' : 'off'
  const isSet = typeof props.value === 'boolean'
  const own = props.value ? 'on' : 'off'
  const options = [
    { value: 'inherit', label: isSet ? t('inherit') : t('inherited', { value: t(inForce) }) },
    { value: 'on', label: t('on') },
    { value: 'off', label: t('off') },
  ]
  return (
    <Select
      aria-label={props.label}
      value={isSet ? own : 'inherit'}
      options={options}
      onChange={props.onChange}
    />
  )
}

/** A text that takes effect on Enter or on leaving it. */
function Committed(props: { value: string; placeholder: string; onCommit(value: string): void }) {
  const [typed, setTyped] = useState(props.value)
  const commit = () => typed.trim() !== props.value && props.onCommit(typed.trim())
  return (
    <TextInput
      value={typed}
      placeholder={props.placeholder}
      onChange={setTyped}
      onBlur={commit}
      onKeyDown={(event) => event.key === 'Enter' && commit()}
    />
  )
}
