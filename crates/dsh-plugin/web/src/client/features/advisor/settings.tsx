// The Advisor tab of the settings page.
import { Select, useText } from '../../frame'
import { ConnectionTest } from '../consult/connection'
import {
  SettingGroup,
  SettingList,
  SettingRoute,
  SettingRow,
  SettingSelect,
  SettingSwitch,
  SettingText,
  useSetting,
} from '../settings'
import { Profiles, useDefaultProfile, useProfilesHaveAModel } from './profiles'
import { text } from './text'
import { MODES, TRIGGERS, WAITS } from './view'

const SEVERITIES = ['nit', 'concern', 'blocker'] as const
const WEIGHTS = [
  'threshold',
  'memory',
  'same_failure',
  'failed_edit',
  'revert',
  'cycle',
  'variation',
  'reread',
  'fruitless_search',
  'timeout',
] as const

export function AdvisorTab() {
  const t = useText(text)
  const modes = MODES.map((value) => ({ value, label: t(`mode.${value}`) }))
  const severities = SEVERITIES.map((value) => ({ value, label: t(`severity.${value}`) }))
  const waits = WAITS.map((value) => ({ value, label: t(`wait.${value}`) }))
  const route = useSetting<string | null>('advisor.route').value
  const profile = useDefaultProfile()
  const none = t(useProfilesHaveAModel() ? 'onlyProfiles' : 'noModel')
  return (
    <>
      <SettingGroup title={t('advisor')}>
        <SettingRoute name="advisor.route" label={t('model')} hint={t('modelHint')} none={none} />
        <ConnectionTest agent={route ?? ''}>
          <small className="dshx-grow">{profile?.route && t('profileFirst', profile)}</small>
        </ConnectionTest>
        <SettingSelect name="advisor.mode" label={t('mode')} hint={t('modeHint')} options={modes} />
        <SettingSwitch name="advisor.enabled" label={t('enabled')} />
      </SettingGroup>
      <SettingGroup title={t('spending')}>
        <SettingText name="advisor.max_consultations" label={t('maxConsultations')} hint={t('perSession')} />
        <SettingText
          name="advisor.max_manual_consultations"
          label={t('maxManual')}
          placeholder={t('noCap')}
        />
        <SettingText
          name="advisor.max_cost_usd"
          label={t('maxCost')}
          hint={t('maxCostHint')}
          placeholder={t('noCap')}
        />
        <SettingText name="advisor.cooldown_steps" label={t('cooldown')} hint={t('cooldownHint')} />
        <SettingText name="advisor.timeout" label={t('timeout')} />
        <SettingText name="advisor.max_concurrent" label={t('maxConcurrent')} />
      </SettingGroup>
      {(['main', 'subagents'] as const).map((who) => (
        <SettingGroup key={who} title={t(who)}>
          <SettingSelect
            name={['advisor', who, 'mode']}
            label={t('ownMode')}
            options={[{ value: '', label: t('inherit') }, ...modes]}
          />
          {TRIGGERS.map((trigger) => (
            <Override key={trigger} name={['advisor', who, trigger]} label={t(`trigger.${trigger}`)} />
          ))}
          {who === 'subagents' && (
            <>
              <SettingText name="advisor.coverage.max_depth" label={t('maxDepth')} placeholder={t('noCap')} />
              <SettingList name="advisor.coverage.include_labels" label={t('includeLabels')} />
              <SettingList name="advisor.coverage.exclude_labels" label={t('excludeLabels')} />
            </>
          )}
        </SettingGroup>
      ))}
      <SettingGroup title={t('delivery')}>
        {(['escalation', 'continuous', 'completion'] as const).map((trigger) => (
          <SettingSelect
            key={trigger}
            name={`advisor.${trigger}_wait`}
            label={`${t('wait')} · ${t(`trigger.${trigger}`)}`}
            options={waits}
          />
        ))}
        {(['continuous', 'completion'] as const).map((trigger) => (
          <SettingSelect
            key={trigger}
            name={`advisor.${trigger}_min_severity`}
            label={`${t('minSeverity')} · ${t(`trigger.${trigger}`)}`}
            options={severities}
          />
        ))}
        <SettingText name="advisor.review_rounds" label={t('rounds')} hint={t('roundsHint')} />
        <SettingSwitch name="advisor.inject_nits" label={t('injectNits')} />
      </SettingGroup>
      <SettingGroup title={t('tools')}>
        <SettingList name="advisor.tools" label={t('defaultTools')} hint={t('defaultToolsHint')} />
        <SettingList name="advisor.read_only_tools" label={t('readOnlyTools')} />
        <SettingList name="advisor.blocked_tools" label={t('blockedTools')} />
        <SettingSwitch name="advisor.allow_secrets" label={t('allowSecrets')} />
      </SettingGroup>
      <Profiles />
      <SettingGroup title={t('score')}>
        <p className="dshx-muted">{t('scoreHint')}</p>
        {WEIGHTS.map((weight) => (
          <SettingText key={weight} name={['advisor', 'score', weight]} label={t(`weight.${weight}`)} />
        ))}
      </SettingGroup>
    </>
  )
}

function Override({ name, label }: { name: string[]; label: string }) {
  const t = useText(text)
  const setting = useSetting<boolean | null>(name)
  const options = [
    { value: 'null', label: t('followMode') },
    { value: 'true', label: t('on') },
    { value: 'false', label: t('off') },
  ]
  return (
    <SettingRow label={label} error={setting.error}>
      {(described) => (
        <Select
          {...described}
          options={options}
          value={String(setting.value ?? null)}
          onChange={(value) => setting.set(JSON.parse(value))}
        />
      )}
    </SettingRow>
  )
}
