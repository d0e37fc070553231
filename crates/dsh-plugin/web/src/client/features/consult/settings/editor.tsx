// The editor of one role.
import { useRef, useState } from 'react'
import type { ExpertEffort, ExpertRole, RoleEdit, RoleProblem, RoleSettings } from '../../../../generated'
import {
  Button,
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
import { useSetting } from '../../settings'
import { useWords } from '../words'
import { backendOf, PROGRAMS } from './backends'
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

/** By the role's name, or the empty text for a new one. Closing the editor by mistake loses nothing. */
const unsaved = new Map<string, { name: string; draft: RoleSettings }>()

interface Props {
  role?: ExpertRole
  onSave(edit: RoleEdit): Promise<RoleProblem | null>
  onClose(): void
}

export function Editor({ role, onSave, onClose }: Props) {
  const t = useText(text)
  const words = useWords()
  const efforts = useEfforts()
  const routes = (useRoutes()?.routes ?? []).map(({ provider, model }) => `${provider}/${model}`)
  const saved = { name: role?.name ?? '', draft: role?.settings ?? UNSET }
  const [edited, setEdited] = useState(unsaved.get(saved.name))
  const { name, draft } = edited ?? saved
  const [problem, setProblem] = useState<RoleProblem>()
  const action = useAction()
  const defaultAgent = useSetting<string>('consult.agent').saved
  const setAside = useRef(new Map<string, Pick<RoleSettings, 'model' | 'fallback'>>()).current

  const change = (fields: Partial<RoleSettings>, next = name) => {
    unsaved.set(saved.name, { name: next, draft: { ...draft, ...fields } })
    setEdited(unsaved.get(saved.name))
    setProblem(undefined)
  }
  const close = () => {
    unsaved.delete(saved.name)
    onClose()
  }
  const bound = (field: 'label' | 'description' | 'prompt' | 'model' | 'fallback') => ({
    value: draft[field] ?? '',
    onChange: (value: string) => change({ [field]: value || null }),
  })
  // A model's name means nothing to another backend, so each keeps its own.
  const chooseAgent = (agent: string) => {
    const backend = (spec: string | null) => backendOf(spec || defaultAgent) ?? (spec || defaultAgent)
    setAside.set(backend(draft.agent), { model: draft.model, fallback: draft.fallback })
    change({ agent: agent || null, model: null, fallback: null, ...setAside.get(backend(agent)) })
  }
  const save = (settings: RoleSettings | null) =>
    action.run(async () => {
      const newName = settings ? name.trim() : (role?.name ?? name)
      const found = await onSave({ old_name: role?.name ?? null, name: newName, settings, tick: false })
      return found ? setProblem(found) : close()
    })
  const output = draft.output ?? (role?.built_in ? role.output : 'general')
  const names: Record<string, string> = { '': t('inherit'), ...PROGRAMS }
  const agents = [...new Set([...Object.keys(names), ...routes, role?.settings.agent ?? ''])]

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
              value={draft.agent ?? ''}
              onChange={chooseAgent}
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
          {edited && <Button onClick={close}>{t('discardRole')}</Button>}
          <Button variant="primary" disabled={action.busy} onClick={() => save(draft)}>
            {t('saveRole')}
          </Button>
        </div>
      </div>
    </Dialog>
  )
}
