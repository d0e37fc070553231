import { Select, useText } from '../../frame'
import { useSetting } from './draft'
import { SettingGroup, SettingList, SettingRow, SettingSwitch, SettingText } from './fields'
import { text } from './text'

export function ComparisonTab() {
  const t = useText(text)
  return (
    <>
      <SettingGroup title={t('projectDefaults')}>
        <SettingText
          name="compare.check"
          code
          placeholder="npm test"
          label={t('check')}
          hint={t('checkHint')}
        />
        <SettingList
          name="compare.protect"
          placeholder="test/**"
          label={t('protect')}
          hint={t('protectHint')}
        />
        <SettingText
          name="compare.setup"
          code
          placeholder="npm ci"
          label={t('setup')}
          hint={t('setupHint')}
        />
        <SettingList name="compare.copy" placeholder=".env" label={t('copy')} hint={t('copyHint')} />
      </SettingGroup>
      <SettingGroup title={t('confinement')}>
        <SettingSwitch name="compare.sandbox" label={t('sandbox')} hint={t('sandboxHint')} />
        <NetworkRow />
        <SettingList
          name="compare.allow_read"
          placeholder="~/fixtures"
          label={t('allowRead')}
          hint={t('allowReadHint')}
        />
        <SettingList
          name="compare.allow_write"
          placeholder="~/scratch"
          label={t('allowWrite')}
          hint={t('allowWriteHint')}
        />
      </SettingGroup>
      <SettingGroup title={t('limits')}>
        <SettingText name="compare.timeout" label={t('timeout')} hint={t('timeoutHint')} />
        <SettingText name="compare.check_timeout" label={t('checkTimeout')} hint={t('checkTimeoutHint')} />
        <SettingSwitch name="compare.parallel_checks" label={t('parallel')} hint={t('parallelHint')} />
        <SettingText name="compare.keep_records" label={t('keep')} hint={t('keepHint')} />
      </SettingGroup>
    </>
  )
}

function NetworkRow() {
  const t = useText(text)
  const network = useSetting<boolean | null | undefined>('compare.network')
  const options = [
    { value: '', label: t('automatic') },
    { value: 'true', label: t('on') },
    { value: 'false', label: t('off') },
  ]
  return (
    <SettingRow label={t('network')} hint={t('networkHint')} error={network.error}>
      {(described) => (
        <Select
          {...described}
          options={options}
          value={String(network.value ?? '')}
          onChange={network.type}
        />
      )}
    </SettingRow>
  )
}

export function ProgramsTab() {
  const t = useText(text)
  const programs = {
    dsh: 'DeepSeek Harness',
    claude: 'Claude Code',
    codex: 'Codex',
    opencode: 'opencode',
    qwen: 'Qwen Code',
    gemini: 'Gemini CLI',
  }
  return (
    <>
      <p className="dshx-muted">{t('programsHint')}</p>
      {Object.entries(programs).map(([name, label]) => (
        <SettingText
          key={name}
          name={['programs', name]}
          wide
          code
          label={label}
          placeholder={t('onPath', { name })}
        />
      ))}
    </>
  )
}
