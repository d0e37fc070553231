import { useState } from 'react'
import { Button, Select, TextInput, useRoutes, useText } from '../../frame'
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
  const programs = { dsh: 'DeepSeek Harness', claude: 'Claude Code', codex: 'Codex' }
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

const PRICE_KINDS = ['input', 'cached', 'cache_write', 'output'] as const

export function PricesTab() {
  const t = useText(text)
  const priced = Object.keys(useSetting<Record<string, unknown>>('prices').value)
  const listed = (useRoutes()?.routes ?? []).map(({ provider, model }) => `${provider}/${model}`)
  const [added, setAdded] = useState<string[]>([])
  const [typed, setTyped] = useState('')
  const add = () => {
    if (typed.trim()) setAdded([...added, typed.trim()])
    setTyped('')
  }
  return (
    <div className="dshx-stack">
      <p className="dshx-muted">{t('pricesHint')}</p>
      <table className="dshx-prices">
        <thead>
          <tr>
            <th scope="col">{t('route')}</th>
            {PRICE_KINDS.map((kind) => (
              <th key={kind} scope="col">
                {t(kind)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...new Set([...listed, ...priced, ...added])].map((route) => (
            <tr key={route}>
              <th scope="row">{route}</th>
              {PRICE_KINDS.map((kind) => (
                <PriceCell key={kind} route={route} kind={kind} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div className="dshx-row">
        <div className="dshx-grow">
          <TextInput
            code
            aria-label={t('otherRoute')}
            placeholder="provider/model"
            value={typed}
            onChange={setTyped}
            onKeyDown={(event) => event.key === 'Enter' && add()}
          />
        </div>
        <Button onClick={add}>{t('otherRoute')}</Button>
      </div>
    </div>
  )
}

function PriceCell({ route, kind }: { route: string; kind: (typeof PRICE_KINDS)[number] }) {
  const t = useText(text)
  const price = useSetting<number | string | null | undefined>(['prices', route, kind])
  return (
    <td>
      <TextInput
        inputMode="decimal"
        placeholder="–"
        aria-label={`${route}: ${t(kind)}`}
        aria-invalid={price.error !== undefined}
        value={price.value ?? ''}
        onChange={price.type}
      />
      {price.error && <small role="alert">{t('badPrice')}</small>}
    </td>
  )
}
