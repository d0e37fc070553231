// The controls of one session's policy. Each shows the value in force, and where that comes from.
import { useState } from 'react'
import type { AdvisorInForce, AdvisorOrigin, AdvisorStatus } from '../../../generated'
import { Badge, Field, Notice, Select, TextInput, useQuery, useText } from '../../frame'
import { text } from './text'
import { MODES, WAITS } from './view'

/** Sends a command. Resolves to false if its input was not understood. */
export type Change = (name: string, input: string) => Promise<boolean | undefined>

interface Props {
  status: AdvisorStatus
  change: Change
}

export function Policy({ status, change }: Props) {
  const t = useText(text)
  const { policy, timeout, mode, subagents_mode, inherited_coverage: coverage } = status
  const modes = MODES.map((value) => ({ value, label: t(`mode.${value}`) }))
  const typed = (command: string, own: unknown, inherited: unknown) => ({
    value: String(own ?? ''),
    placeholder:
      own === null ? t('from.settings', { value: String(inherited ?? '') || t('noCap') }) : t('inherit'),
    onCommit: (input: string) => change('advisor', `${command} ${input || 'inherit'}`),
  })
  const ownSubagentsMode = policy.subagents.mode !== null
  return (
    <div className="dshx-stack">
      <div className="dshx-advisor-fields">
        <Field label={t('mode')}>
          <Override inForce={mode} options={modes} onChange={(mode) => change('advisor', `mode ${mode}`)} />
        </Field>
        <Field label={t('subagentsMode')}>
          <Override
            inForce={
              policy.mode && !ownSubagentsMode ? { ...subagents_mode, from: 'session_mode' } : subagents_mode
            }
            options={modes}
            onChange={(mode) => change('advisor', `mode ${mode} subagents`)}
          />
        </Field>
        <Committed
          label={t('timeout')}
          refusal={t('badTime')}
          {...typed('timeout', policy.timeout, timeout.value)}
        />
        <Profile status={status} change={change} />
      </div>
      <Triggers status={status} change={change} />
      <div className="dshx-advisor-fields" data-narrow>
        <Committed
          label={t('maxDepth')}
          refusal={t('badDepth')}
          {...typed('coverage depth', policy.coverage.max_depth, coverage.max_depth)}
        />
        <Committed
          label={t('includeLabels')}
          {...typed('coverage include', policy.coverage.include_labels, coverage.include_labels)}
        />
        <Committed
          label={t('excludeLabels')}
          {...typed('coverage exclude', policy.coverage.exclude_labels, coverage.exclude_labels)}
        />
      </div>
    </div>
  )
}

function Profile({ status: { profile, profiles, triggers }, change }: Props) {
  const t = useText(text)
  if (!profile) return null
  const options = profiles.map(({ id, label }) => ({ value: id, label }))
  const others = triggers.map(({ trigger, main, subagents, profile: own }) => {
    if (!own || own.value === profile.value || !(main.value || subagents.value)) return null
    const value = profiles.find(({ id }) => id === own.value)?.label
    const names = { trigger: t(`trigger.${trigger}`), profile: t(`from.${own.from}`, { value }) }
    return <div key={trigger}>{t('triggerUses', names)}</div>
  })
  return (
    <Field label={t('profile')} hint={others.some(Boolean) && others}>
      <Override inForce={profile} options={options} onChange={(id) => change('advisor', `profile ${id}`)} />
    </Field>
  )
}

function Triggers({ status, change }: Props) {
  const t = useText(text)
  const waits = WAITS.map((value) => ({ value, label: t(`wait.${value}`) }))
  return (
    <div className="dshx-advisor-triggers">
      {status.triggers.map(({ trigger, wait, ...isOn }) => (
        <div key={trigger}>
          <span>{t(`trigger.${trigger}`)}</span>
          {(['main', 'subagents'] as const).map((who) => (
            <div key={who}>
              <small aria-hidden>{t(who)}</small>
              <OnOff
                label={`${t(`trigger.${trigger}`)}: ${t(who)}`}
                inForce={isOn[who]}
                onChange={(state) => change('advisor-trigger', `${trigger} ${state} ${who}`)}
              />
            </div>
          ))}
          <div>
            <small aria-hidden>{t('wait')}</small>
            {trigger === 'manual' ? (
              <p>{t('wait.block')}</p>
            ) : (
              <Override
                label={`${t(`trigger.${trigger}`)}: ${t('wait')}`}
                inForce={{ value: wait, from: originOf(status.policy.waits[trigger]) }}
                options={waits}
                onChange={(value) => change(`advisor-${trigger}-wait`, value)}
              />
            )}
          </div>
        </div>
      ))}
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
                {tool.is_outside_profile && <Badge tone="warn">{t('outsideProfile')}</Badge>}
              </th>
              <td>
                <OnOff
                  label={name}
                  inForce={{
                    value: status.policy.tools[name] ?? tool.is_granted,
                    from: originOf(status.policy.tools[name]),
                  }}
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

const originOf = (own: unknown): AdvisorOrigin => (own === undefined ? 'settings' : 'session')

interface OverrideProps<Value> {
  label?: string
  inForce: AdvisorInForce<Value>
  onChange(value: string): void
}

/** A choice whose first option takes the session's own value away. */
function Override({
  label,
  inForce,
  options,
  onChange,
}: OverrideProps<string> & { options: { value: string; label: string }[] }) {
  const t = useText(text)
  const isOwn = inForce.from === 'session'
  const name = options.find(({ value }) => value === inForce.value)?.label
  const shown = t(`from.${inForce.from}`, { value: name })
  const all = [
    { value: 'inherit', label: isOwn ? t('inherit') : shown },
    ...options.map((option) =>
      isOwn && option.value === inForce.value ? { ...option, label: shown } : option,
    ),
  ]
  return (
    <Select
      aria-label={label}
      title={shown}
      value={isOwn ? inForce.value : 'inherit'}
      options={all}
      onChange={onChange}
    />
  )
}

function OnOff({ inForce: { value, from }, ...rest }: OverrideProps<boolean>) {
  const t = useText(text)
  const options = (['on', 'off'] as const).map((value) => ({ value, label: t(value) }))
  return <Override {...rest} inForce={{ value: value ? 'on' : 'off', from }} options={options} />
}

interface CommittedProps {
  label: string
  value: string
  placeholder: string
  /** Shown if the text is not understood. */
  refusal?: string
  onCommit(value: string): Promise<boolean | undefined>
}

/** A text that takes effect on Enter or on leaving it. */
function Committed({ label, value, placeholder, refusal, onCommit }: CommittedProps) {
  // It holds only for the value that it was typed over.
  const [edit, setEdit] = useState<{ over: string; typed: string; isRefused?: boolean }>()
  const own = edit?.over === value ? edit : undefined
  const commit = async () => {
    if (!own || own.typed.trim() === value) return
    const isTaken = await onCommit(own.typed.trim())
    setEdit((now) => (now !== own ? now : isTaken ? undefined : { ...own, isRefused: isTaken === false }))
  }
  return (
    <Field label={label} error={own?.isRefused ? refusal : undefined}>
      <TextInput
        value={own?.typed ?? value}
        placeholder={placeholder}
        onChange={(typed) => setEdit({ over: value, typed })}
        onBlur={commit}
        onKeyDown={(event) => event.key === 'Enter' && commit()}
      />
    </Field>
  )
}
