// The list of roles, and the editor of one. A role is saved at once, apart from the page's other edits.
import { useState } from 'react'
import type { ExpertEffort, ExpertRole, RoleProblem, RoleSettings } from '../../../../generated'
import {
  Badge,
  Button,
  call,
  Dialog,
  Field,
  Notice,
  Select,
  Switch,
  TextInput,
  useAction,
  useRoutes,
  useText,
} from '../../../frame'
import { SettingGroup } from '../../settings'
import { useWords } from '../words'
import { PROGRAMS } from './backends'
import { text } from './text'

const KINDS = ['general', 'advisor', 'reviewer', 'designer'] as const
const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const
const UNSET: RoleSettings = {
  output: null,
  label: null,
  description: null,
  prompt: null,
  agent: null,
  model: null,
  fallback: null,
  effort: null,
  enabled: null,
}

export function useEfforts(): { value: ExpertEffort | ''; label: string }[] {
  const t = useText(text)
  return [
    { value: '', label: t('inherit') },
    ...EFFORTS.map((value) => ({ value, label: t(`effort.${value}`) })),
  ]
}

export function Roles() {
  const t = useText(text)
  const { roles, label, about } = useWords()
  const [editing, setEditing] = useState<{ role?: ExpertRole }>()
  return (
    <SettingGroup title={t('roles')}>
      {roles.map((role) => (
        <div key={role.name} className="dshx-row dshx-consult-backend">
          <div className="dshx-grow">
            {label(role.name)} <code className="dshx-code dshx-muted">{role.settings.agent}</code>
            <small>{about(role)}</small>
          </div>
          {!role.enabled && <Badge>{t('disabled')}</Badge>}
          <Button aria-label={t('editRole', { name: label(role.name) })} onClick={() => setEditing({ role })}>
            {t('edit')}
          </Button>
        </div>
      ))}
      <Button onClick={() => setEditing({})}>{t('addRole')}</Button>
      {editing && <Editor role={editing.role} onClose={() => setEditing(undefined)} />}
    </SettingGroup>
  )
}

function Editor({ role, onClose }: { role?: ExpertRole; onClose(): void }) {
  const t = useText(text)
  const words = useWords()
  const efforts = useEfforts()
  const routes = (useRoutes()?.routes ?? []).map(({ provider, model }) => `${provider}/${model}`)
  const [name, setName] = useState(role?.name ?? '')
  const [draft, setDraft] = useState(role?.settings ?? UNSET)
  const [problem, setProblem] = useState<RoleProblem>()
  const action = useAction()

  const change = (fields: Partial<RoleSettings>, next = name) => {
    setDraft({ ...draft, ...fields })
    setName(next)
    setProblem(undefined)
  }
  const bound = (field: 'label' | 'description' | 'prompt' | 'agent' | 'model' | 'fallback') => ({
    value: draft[field] ?? '',
    onChange: (value: string) => change({ [field]: value || null }),
  })
  const save = (settings: RoleSettings | null) =>
    action.run(async () => {
      const edit = { old_name: role?.name ?? null, name: settings ? name : (role?.name ?? name), settings }
      const found = await call('consult.edit_role', edit)
      return found ? setProblem(found) : onClose()
    })
  const output = draft.output ?? (role?.built_in ? role.output : 'general')
  const names: Record<string, string> = { '': t('inherit'), ...PROGRAMS }
  const agents = [...new Set([...Object.keys(names), ...routes, draft.agent ?? ''])]

  return (
    <Dialog title={role ? t('editRole', { name: words.label(role.name) }) : t('addRole')} onClose={onClose}>
      <div className="dshx-stack">
        <div className="dshx-consult-pairs">
          <Field label={t('name')} hint={t('nameHint')}>
            <TextInput value={name} disabled={role?.built_in} onChange={(next) => change({}, next)} />
          </Field>
          <Field label={t('label')}>
            <TextInput {...bound('label')} />
          </Field>
          <Field label={t('output')}>
            <Select
              value={output}
              options={KINDS.map((value) => ({ value, label: words.t(`name.${value}`) }))}
              onChange={(output) => change({ output })}
            />
          </Field>
          <Field label={t('agent')}>
            <Select
              {...bound('agent')}
              options={agents.map((value) => ({ value, label: names[value] ?? value }))}
            />
          </Field>
          <Field label={t('model')}>
            <TextInput {...bound('model')} placeholder={t('inherit')} />
          </Field>
          <Field label={t('fallback')}>
            <TextInput {...bound('fallback')} placeholder={t('inherit')} />
          </Field>
          <Field label={t('effort')}>
            <Select
              value={draft.effort ?? ''}
              options={efforts}
              onChange={(effort) => change({ effort: effort || null })}
            />
          </Field>
        </div>
        <Field label={t('description')}>
          <TextInput {...bound('description')} placeholder={words.t(`about.${output}`)} />
        </Field>
        <Field label={t('prompt')}>
          <TextInput
            {...bound('prompt')}
            rows={6}
            placeholder={role?.output === output ? role.prompt : t('inherit')}
          />
        </Field>
        {problem && <Notice tone="error">{t(`problem.${problem.problem}`, problem)}</Notice>}
        {action.error && <Notice tone="error">{action.error}</Notice>}
        <div className="dshx-row">
          <Switch
            label={t('enabled')}
            checked={draft.enabled !== false}
            onChange={(enabled) => change({ enabled })}
          />
          <span className="dshx-grow" />
          {role && (
            <Button variant="danger" disabled={action.busy} onClick={() => save(null)}>
              {t(role.built_in ? 'restore' : 'remove')}
            </Button>
          )}
          <Button variant="primary" disabled={action.busy} onClick={() => save(draft)}>
            {t('saveRole')}
          </Button>
        </div>
      </div>
    </Dialog>
  )
}
