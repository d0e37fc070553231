// The form for a new trial.
import { type FormEvent, useId, useState } from 'react'
import type { CommandsAnswer, ProjectCommands } from '../../../generated'
import {
  Button,
  call,
  Field,
  Notice,
  RouteSelect,
  Select,
  TextInput,
  useAction,
  useCell,
  useQuery,
  useRoutes,
  useText,
} from '../../frame'
import type { PageProps, Workspace } from '../../frame/dsh'
import { CommandsToConfirm } from '../chat/question'
import { text as chatText } from '../chat/text'
import { type ArmChoice, type Draft, draft } from './state'
import { text } from './text'

const MAX_PAIRS = 100

/** The user's workspaces, first that of the latest session. A trial's own sessions are in none. */
function useFolders({ useSessions, useWorkspaces }: PageProps): string[] {
  const workspaces = useWorkspaces((list) => list.items)
  const sessions = useSessions((list) => list.byId)
  const holding = (id: string) => workspaces.filter(({ sessionIds }) => sessionIds.includes(id))
  const latest = useSessions((list) => list.ids).flatMap(holding)
  const folderOf = ({ path, sessionIds }: Workspace) =>
    path ?? sessionIds.map((id) => sessions[id]?.cwd).find(Boolean) ?? []
  return [...new Set([...latest, ...workspaces].flatMap(folderOf))]
}

function ArmField(props: {
  label: string
  arm: ArmChoice
  presets: string[]
  onChange(arm: ArmChoice): void
}) {
  const { label, arm, presets, onChange } = props
  const t = useText(text)
  const options = [
    ...presets.map((name) => ({ value: name, label: t('preset', { name }) })),
    { value: '', label: t('plugin') },
  ]
  return (
    <div className="dshx-field">
      <Field label={label}>
        <Select
          value={arm.kind === 'preset' ? arm.name : ''}
          options={options}
          onChange={(name) => onChange({ kind: name ? 'preset' : 'plugin', name })}
        />
      </Field>
      {arm.kind === 'plugin' && (
        <>
          <TextInput
            code
            required
            aria-label={t('packageOf', { label })}
            placeholder={t('package')}
            value={arm.name}
            onChange={(name) => onChange({ ...arm, name })}
          />
          <small>{t('packageHint')}</small>
        </>
      )}
    </div>
  )
}

export function TrialForm(page: PageProps) {
  const t = useText(text)
  const chat = useText(chatText)
  const entered = useCell(draft)
  const [unconfirmed, setUnconfirmed] = useState<ProjectCommands | null>()
  const change = (part: Partial<Draft>) => {
    setUnconfirmed(null)
    draft.set({ ...draft.value, ...part })
  }
  const folders = useFolders(page)
  const folderList = useId()
  const known = useRoutes()
  const presets = known?.presets ?? []
  const folder = entered.folder ?? folders[0] ?? ''
  const project = useQuery('panel.project', folder.trim() || undefined)
  const model = entered.model ?? known?.default ?? ''
  const arms: Record<'baseline' | 'candidate', ArmChoice> = {
    baseline: entered.baseline ?? { kind: 'preset', name: presets[0] ?? 'standard' },
    candidate: entered.candidate ?? {
      kind: 'preset',
      name: presets.find((id) => id === 'minimal') ?? presets[0] ?? 'standard',
    },
  }
  const check = entered.check ?? project.data?.check ?? ''
  const pairs = Number(entered.pairs)

  const { run, busy, error } = useAction()
  const start = (answer: CommandsAnswer | null) =>
    run(async () => {
      const spec = ({ kind, name }: ArmChoice) => `${kind}:${name.trim()}`
      const form = {
        folder: folder.trim(),
        model,
        baseline: spec(arms.baseline),
        candidate: spec(arms.candidate),
        prompt: entered.prompt,
        check: entered.check ?? null,
        protect: entered.protect?.split('\n') ?? null,
        pairs,
        max_cost_usd: entered.maxCost ? Number(entered.maxCost) : null,
      }
      setUnconfirmed(await call('panel.start', { form, answer, waivers: [] }))
    })
  const submit = (event: FormEvent) => {
    event.preventDefault()
    start(null)
  }

  return (
    <form className="dshx-stack" onSubmit={submit}>
      <div className="dshx-panel-fields">
        <Field label={t('folder')} error={project.error}>
          <TextInput
            code
            required
            list={folderList}
            value={folder}
            onChange={(folder) => change({ folder })}
          />
        </Field>
        <datalist id={folderList}>
          {folders.map((path) => (
            <option key={path} value={path} />
          ))}
        </datalist>
        <Field label={t('model')}>
          <RouteSelect label={t('model')} value={model} onChange={(model) => change({ model })} />
        </Field>
        {(['baseline', 'candidate'] as const).map((side) => (
          <ArmField
            key={side}
            label={t(side)}
            arm={arms[side]}
            presets={presets}
            onChange={(arm) => change({ [side]: arm })}
          />
        ))}
      </div>
      <Field label={t('prompt')}>
        <TextInput required rows={4} value={entered.prompt} onChange={(prompt) => change({ prompt })} />
      </Field>
      <div className="dshx-panel-fields">
        <Field label={chat('check')} hint={chat('checkHint')}>
          <TextInput
            code
            // An edited command counts as the user's own, so none of it may be out of sight.
            rows={check.split('\n').reduce((rows, line) => rows + 1 + Math.floor(line.length / 30), 1)}
            value={check}
            placeholder={chat('none')}
            onChange={(check) => change({ check })}
          />
        </Field>
        <Field label={chat('protect')} hint={chat('protectHint')}>
          <TextInput
            code
            rows={2}
            value={entered.protect ?? project.data?.protect.join('\n') ?? ''}
            placeholder={chat('none')}
            onChange={(protect) => change({ protect })}
          />
        </Field>
        <Field label={t('pairs')} hint={t('pairsHint')}>
          <TextInput
            required
            type="number"
            min={1}
            max={MAX_PAIRS}
            value={entered.pairs}
            onChange={(pairs) => change({ pairs })}
          />
        </Field>
        <Field label={t('maxCost')} hint={t('maxCostHint')}>
          <TextInput
            type="number"
            min={0.01}
            step="any"
            placeholder={chat('none')}
            value={entered.maxCost}
            onChange={(maxCost) => change({ maxCost })}
          />
        </Field>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <div className="dshx-row">
        <Button type="submit" variant={unconfirmed ? 'outline' : 'primary'} disabled={busy || !model}>
          {t('start')}
        </Button>
        {Number.isInteger(pairs) && pairs > 0 && (
          <span className="dshx-muted">{t('willRun', { n: 2 * pairs })}</span>
        )}
      </div>
      {unconfirmed && (
        <section
          ref={reveal}
          className="dshx-chat-question dshx-stack"
          aria-label={chat('question')}
          aria-live="polite"
        >
          <CommandsToConfirm commands={unconfirmed} />
          <div className="dshx-row">
            <Button
              variant="primary"
              disabled={busy}
              onClick={() => start({ kind: 'allow', commands: unconfirmed })}
            >
              {chat('allow')}
            </Button>
            <Button disabled={busy} onClick={() => start({ kind: 'skip' })}>
              {chat('skipCommands')}
            </Button>
          </div>
        </section>
      )}
    </form>
  )
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: 'nearest' })
}
