// The advisor's profiles, on its settings tab.
import { Button, useText } from '../../frame'
import { ConnectionTest } from '../consult/connection'
import {
  SettingAdder,
  SettingGroup,
  SettingList,
  SettingRoute,
  SettingSelect,
  SettingText,
  useSetting,
  useSettings,
} from '../settings'
import { text } from './text'
import { TRIGGERS } from './view'

const TOOL_POLICIES = ['inspect', 'research', 'edit', 'custom'] as const

type ById = Record<string, { route?: string | null } | undefined>

function useProfileIds(): string[] {
  return Object.keys(useSetting<ById>('advisor.profiles').value).sort()
}

export function useProfilesHaveAModel(): boolean {
  return Object.values(useSetting<ById>('advisor.profiles').value).some((profile) => profile?.route)
}

/** The profile that is used where nothing names one: the default, or else the first that is allowed. */
export function useDefaultProfile(): { id: string; route?: string | null } | undefined {
  const profiles = useSetting<ById>('advisor.profiles').value
  const only = useSetting<string[]>('advisor.allowed_profiles').value
  const named = useSetting<string | null>('advisor.default_profile').value
  const allowed = useProfileIds().filter((id) => only.length === 0 || only.includes(id))
  const id = allowed.find((id) => id === named) ?? allowed[0]
  return id === undefined ? undefined : { id, route: profiles[id]?.route }
}

export function Profiles() {
  const t = useText(text)
  const setting = useSettings()
  const ids = useProfileIds()
  const usual = useDefaultProfile()
  const add = (typed: string) => {
    const id = typed.replace(/[\s,，]+/g, '-')
    if (ids.includes(id) || id.toLowerCase() === 'inherit') return t('idTaken', { id })
    // A profile is stored only if it has a setting.
    setting(['advisor', 'profiles', id, 'tool_policy']).set('inspect')
    return undefined
  }
  const choices = [
    { name: ['advisor', 'default_profile'], label: t('defaultProfile') },
    ...TRIGGERS.map((trigger) => ({
      name: ['advisor', 'trigger_profiles', trigger],
      label: `${t('profile')} · ${t(`trigger.${trigger}`)}`,
    })),
  ]
  const chosen = choices.map(({ name }) => setting<string | null | undefined>(name))
  const allowed = setting<string[]>('advisor.allowed_profiles')
  const remove = (id: string) => {
    setting(['advisor', 'profiles', id]).set(null)
    for (const choice of chosen) if (choice.value === id) choice.set(null)
    if (allowed.value.includes(id)) allowed.set(allowed.value.filter((other) => other !== id))
  }
  // The name of a profile that has gone stays in sight, so that it can be taken away.
  const names = [...new Set([...ids, ...chosen.flatMap((choice) => choice.value || [])])]
  const options = names.map((id) => ({ value: id, label: id }))
  return (
    <>
      <SettingGroup title={t('profiles')}>
        <SettingAdder label={t('newProfile')} hint={t('profilesHint')} action={t('add')} onAdd={add} />
        {names.length + allowed.saved.length > 0 && (
          <>
            {choices.map((choice, index) => {
              const unset = index > 0 ? t('defaultProfile') : t('firstProfile')
              const label = usual && (index > 0 || !chosen[0]?.value) ? `${unset} (${usual.id})` : unset
              return (
                <SettingSelect key={choice.label} {...choice} options={[{ value: '', label }, ...options]} />
              )
            })}
            <SettingList name="advisor.allowed_profiles" label={t('allowedProfiles')} />
          </>
        )}
      </SettingGroup>
      {ids.map((id) => (
        <Profile key={id} id={id} onRemove={() => remove(id)} />
      ))}
    </>
  )
}

function Profile({ id, onRemove }: { id: string; onRemove(): void }) {
  const t = useText(text)
  const field = (name: string) => ['advisor', 'profiles', id, name]
  const policy = useSetting<string | undefined>(field('tool_policy')).value
  const route = useSetting<string | null | undefined>(field('route')).value
  const inherited = useSetting<string | null>('advisor.route').value
  return (
    <SettingGroup title={`${t('profile')} ${id}`}>
      <SettingRoute
        name={field('route')}
        label={t('profileModel')}
        none={`${t('inherit')} (${inherited || t('none')})`}
      />
      <SettingText name={field('label')} label={t('label')} placeholder={id} />
      <SettingText name={field('description')} label={t('description')} hint={t('descriptionHint')} wide />
      <SettingSelect
        name={field('tool_policy')}
        label={t('toolPolicy')}
        options={TOOL_POLICIES.map((value) => ({ value, label: t(`policy.${value}`) }))}
      />
      {policy === 'custom' && <SettingList name={field('allowed_tools')} label={t('tools')} />}
      <ConnectionTest agent={route || inherited || ''}>
        <Button variant="danger" onClick={onRemove}>
          {t('remove', { id })}
        </Button>
      </ConnectionTest>
    </SettingGroup>
  )
}
