// Choosing an agent: an arm of a trial, or the writer of a suite's statements.
import type { ReactNode } from 'react'
import { dictionary, Field, RouteSelect, Select, TextInput, useRoutes, useText } from '../../frame'

const text = dictionary(
  {
    preset: 'Preset: {name}',
    model: 'A model…',
    claude: 'Claude Code',
    codex: 'Codex',
    plugin: 'A plugin…',
    other: 'Another agent…',
    modelOf: 'Model of {label}',
    pluginOf: 'Plugin of {label}',
    otherOf: 'Agent of {label}',
    ownModel: 'Its default model',
    package: 'Package name, folder, .tgz or git URL',
    packageHint: 'Installed for this arm alone. It runs in that arm’s sandbox, and can use the model’s key.',
    spec: 'Such as opencode, acp:COMMAND or your own name for one',
  },
  {
    preset: '预设：{name}',
    model: '模型…',
    claude: 'Claude Code',
    codex: 'Codex',
    plugin: '插件…',
    other: '其他智能体…',
    modelOf: '{label}的模型',
    pluginOf: '{label}的插件',
    otherOf: '{label}的智能体',
    ownModel: '它的默认模型',
    package: '包名、文件夹、.tgz 或 git 地址',
    packageHint: '只为这一组安装。它在该组的沙箱中运行，并且可以使用模型的密钥。',
    spec: '例如 opencode、acp:COMMAND 或你自定义的名称',
  },
)

const KINDS = ['model', 'claude', 'codex', 'plugin', 'other'] as const

export interface AgentChoice {
  kind: 'preset' | (typeof KINDS)[number]
  /** The preset, route, model, package or whole SPEC. */
  name: string
}

export function specOf({ kind, name }: AgentChoice): string {
  const value = name.trim()
  if (kind === 'model' || kind === 'other') return value
  return value || kind === 'preset' || kind === 'plugin' ? `${kind}:${value}` : kind
}

export const isChosen = ({ kind, name }: AgentChoice) =>
  kind === 'claude' || kind === 'codex' || name.trim() !== ''

export function choiceOf(spec: string): AgentChoice {
  const [, kind, name = ''] = /^(preset|plugin|claude|codex)(?::(.+))?$/s.exec(spec) ?? []
  if (kind) return { kind: kind as AgentChoice['kind'], name }
  return { kind: /^[^\s:=/]+\/\S+$/.test(spec) ? 'model' : 'other', name: spec }
}

/** DSH's routes, its default first. */
export function useModels(): string[] {
  const known = useRoutes()
  const all = known?.routes.map(({ provider, model }) => `${provider}/${model}`) ?? []
  const provider = `${known?.default?.split('/')[0]}/`
  const ofDefault = all.filter((route) => route.startsWith(provider))
  return [...new Set([...(known?.default ? [known.default] : []), ...ofDefault, ...all])]
}

/** A model that none of `taken` has, if there is one. */
export function freshModel(models: string[], taken: string[]): AgentChoice {
  return { kind: 'model', name: models.find((route) => !taken.includes(route)) ?? models[0] ?? '' }
}

interface AgentFieldProps {
  label: string
  agent: AgentChoice
  /** What choosing "A model…" starts with. */
  firstModel: string
  /** Leaves out presets and plugins, which only vary a working agent. */
  isExpert?: boolean
  /** Beside the label. */
  action?: ReactNode
  onChange(agent: AgentChoice): void
}

export function AgentField({ label, agent, firstModel, isExpert, action, onChange }: AgentFieldProps) {
  const t = useText(text)
  const { kind, name } = agent
  const presets = new Set([...(useRoutes()?.presets ?? []), ...(kind === 'preset' ? [name] : [])])
  const options = [
    ...(isExpert ? [] : [...presets].map((name) => ({ value: name, label: t('preset', { name }) }))),
    ...KINDS.filter((it) => !isExpert || it !== 'plugin').map((it) => ({ value: `:${it}`, label: t(it) })),
  ]
  const choose = (value: string) => {
    const kind = KINDS.find((it) => value === `:${it}`)
    onChange(kind ? { kind, name: kind === 'model' ? firstModel : '' } : { kind: 'preset', name: value })
  }
  const rename = (name: string) => onChange({ kind, name })
  const input = { code: true, value: name, onChange: rename }
  return (
    <div className="dshx-field dshx-panel-arm">
      <Field label={label}>
        <Select value={kind === 'preset' ? name : `:${kind}`} options={options} onChange={choose} />
      </Field>
      {action}
      {kind === 'model' && <RouteSelect label={t('modelOf', { label })} value={name} onChange={rename} />}
      {(kind === 'claude' || kind === 'codex') && (
        <TextInput {...input} aria-label={t('modelOf', { label })} placeholder={t('ownModel')} />
      )}
      {kind === 'plugin' && (
        <>
          <TextInput {...input} required aria-label={t('pluginOf', { label })} placeholder={t('package')} />
          <small>{t('packageHint')}</small>
        </>
      )}
      {kind === 'other' && (
        <TextInput {...input} required aria-label={t('otherOf', { label })} placeholder={t('spec')} />
      )}
    </div>
  )
}
