// The form for a new trial.
import { type FormEvent, useState } from 'react'
import type { CommandsAnswer, Procedure, ProjectCommands, TaskSource, TrialForm } from '../../../../generated'
import {
  Button,
  Checkbox,
  call,
  Field,
  format,
  Notice,
  Problem,
  RouteSelect,
  Select,
  TextInput,
  useAction,
  useCell,
  useQuery,
  useRoutes,
  useText,
} from '../../../frame'
import { type AgentChoice, freshModel, isChosen, specOf, useModels } from '../agent'
import { CommandField, Consent, CountField, FolderField } from '../fields'
import { text as panelText } from '../text'
import { ArmFields } from './arms'
import { clearDraft, type Draft, draft } from './draft'
import { Estimate, useEstimate } from './estimate'
import { text } from './text'

type Change = (part: Partial<Draft>) => void

/** Two presets for a prompt, and two models for a suite. */
function useUsualArms(source: Draft['source']): AgentChoice[] {
  const presets = useRoutes()?.presets ?? []
  const models = useModels()
  const first = presets[0] ?? 'standard'
  if (source !== 'prompt') return [freshModel(models, []), freshModel(models, models.slice(0, 1))]
  return [first, presets.find((id) => id === 'minimal') ?? first].map((name) => ({ kind: 'preset', name }))
}

function tasksOf({ source, prompt, base, suite, earlier }: Draft): TaskSource {
  if (source === 'trial' && earlier) return { kind: 'trial', id: earlier.id }
  return source === 'suite' ? { kind: 'suite', file: suite } : { kind: 'prompt', prompt, base }
}

function PromptFields({ entered, project, change }: { entered: Draft; project?: Procedure; change: Change }) {
  const t = useText(text)
  const shared = useText(panelText)
  return (
    <>
      <Field label={t('prompt')}>
        <TextInput required rows={4} value={entered.prompt} onChange={(prompt) => change({ prompt })} />
      </Field>
      <div className="dshx-panel-fields">
        <CommandField
          label={shared('check')}
          hint={t('checkHint')}
          placeholder={shared('none')}
          value={entered.check ?? project?.check ?? ''}
          onChange={(check) => change({ check })}
        />
        <CommandField
          label={shared('setup')}
          hint={shared('setupHint')}
          placeholder={shared('none')}
          value={entered.setup ?? project?.setup ?? ''}
          onChange={(setup) => change({ setup })}
        />
        <Field label={t('protect')} hint={t('protectHint')}>
          <TextInput
            code
            rows={2}
            value={entered.protect ?? project?.protect.join('\n') ?? ''}
            placeholder={shared('none')}
            onChange={(protect) => change({ protect })}
          />
        </Field>
        <Field label={t('base')} hint={t('baseHint')}>
          <TextInput
            code
            value={entered.base}
            placeholder={t('workingFiles')}
            onChange={(base) => change({ base })}
          />
        </Field>
      </div>
    </>
  )
}

function Earlier({ entered }: { entered: Draft }) {
  const t = useText(text)
  const { earlier, prompt, check, setup, arms } = entered
  if (!earlier) return null
  const isMasked = [prompt, check, setup, ...(arms ?? []).map(specOf)].join().includes('[REDACTED:')
  const words = [t(`again.${earlier.kind}`, { id: earlier.id }), isMasked && t('againMasked')]
  return (
    <Notice tone={isMasked ? 'warn' : 'info'} action={<Button onClick={clearDraft}>{t('clear')}</Button>}>
      {words.filter(Boolean).join('\n')}
    </Notice>
  )
}

export function NewTrial({ folders }: { folders: string[] }) {
  const t = useText(text)
  const shared = useText(panelText)
  const entered = useCell(draft)
  const [unconfirmed, setUnconfirmed] = useState<ProjectCommands | null>()
  const change: Change = (part) => {
    setUnconfirmed(null)
    draft.set({ ...draft.value, ...part })
  }
  const { source, earlier } = entered
  const folder = entered.folder ?? folders[0] ?? ''
  const project = useQuery('panel.project', folder.trim() || undefined)
  const usualModel = useRoutes()?.default ?? ''
  const usualArms = useUsualArms(source)
  const arms = entered.arms ?? usualArms
  const onModel = arms.filter(
    ({ kind, name }) => ['preset', 'plugin'].includes(kind) || /\b(preset|plugin|patch|set):/.test(name),
  )
  const hasTwins = entered.without.trim() !== ''
  const isPaired = arms.length === (hasTwins ? 1 : 2) && source === 'prompt'
  const form: TrialForm = {
    folder: folder.trim(),
    model: entered.model ?? usualModel,
    arms: arms.map(specOf),
    without: entered.without.split('\n'),
    stop_early: entered.stopEarly,
    tasks: tasksOf(entered),
    check: entered.check ?? null,
    setup: entered.setup ?? null,
    protect: entered.protect?.split('\n') ?? null,
    timeout: entered.timeout,
    // Even numbers, so that each of two arms goes first equally often.
    repeats: entered.repeats ?? (source === 'prompt' ? '6' : '2'),
    jobs: entered.jobs,
    max_cost: entered.maxCost,
  }
  const isUnchecked = source === 'prompt' && project.data && !(entered.check ?? project.data.check)?.trim()
  const sources = (['prompt', 'suite', 'trial'] as const).filter((it) => it !== 'trial' || earlier?.hasTasks)
  // The prompt's words change no estimate, and a field that is still empty is not yet wrong.
  const isFilled = project.data && arms.every(isChosen) && form.repeats && form.jobs
  const tasks = tasksOf({ ...entered, prompt: '…' })
  const outlook = useEstimate(isFilled ? { kind: 'trial', form: { ...form, tasks } } : undefined)

  const { run, busy, error } = useAction()
  const start = (answer: CommandsAnswer | null) =>
    run(async () => setUnconfirmed(await call('panel.start', { form, answer, waivers: [] })))
  const submit = (event: FormEvent) => {
    event.preventDefault()
    start(null)
  }

  return (
    <form className="dshx-stack" onSubmit={submit}>
      <Earlier entered={entered} />
      <div className="dshx-panel-fields">
        <FolderField
          value={folder}
          folders={folders}
          error={project.error}
          onChange={(folder) => change({ folder })}
        />
        <Field label={t('tasks')}>
          <Select
            value={source}
            options={sources.map((value) => ({
              value,
              label: t(`source.${value}`, { title: earlier?.title }),
            }))}
            onChange={(source) => change({ source })}
          />
        </Field>
      </div>
      {source === 'prompt' && <PromptFields entered={entered} project={project.data} change={change} />}
      {source === 'suite' && (
        <Field label={shared('suiteFile')} hint={t('suiteHint')}>
          <TextInput code required value={entered.suite} onChange={(suite) => change({ suite })} />
        </Field>
      )}

      <h2>{t('arms')}</h2>
      <ArmFields arms={arms} hasTwins={hasTwins} onChange={(arms) => change({ arms })} />
      <div className="dshx-panel-fields">
        <Field label={t('without')} hint={t('withoutHint')}>
          <TextInput
            code
            rows={2}
            placeholder={shared('none')}
            value={entered.without}
            onChange={(without) => change({ without })}
          />
        </Field>
        {onModel.length > 0 && (
          <Field label={t(arms.length === 2 && onModel.length === 2 ? 'modelForBoth' : 'modelForPresets')}>
            <RouteSelect
              label={t('modelForPresets')}
              value={form.model}
              onChange={(model) => change({ model })}
            />
          </Field>
        )}
      </div>

      <h2>{t('limits')}</h2>
      <div className="dshx-panel-fields">
        <CountField
          label={t(isPaired ? 'pairs' : 'repeats')}
          hint={t(isPaired ? 'pairsHint' : 'repeatsHint')}
          value={form.repeats}
          onChange={(repeats) => change({ repeats })}
        />
        <CountField
          label={t('jobs')}
          hint={t('jobsHint')}
          value={form.jobs}
          onChange={(jobs) => change({ jobs })}
        />
        <Field label={t('timeout')} hint={t('timeoutHint')}>
          <TextInput
            value={entered.timeout}
            placeholder={
              source === 'prompt' ? project.data && format.duration(project.data.timeout_ms) : t('asTasksSay')
            }
            onChange={(timeout) => change({ timeout })}
          />
        </Field>
        <Field label={t('maxCost')} hint={t('maxCostHint')}>
          <TextInput
            inputMode="decimal"
            placeholder={shared('none')}
            value={entered.maxCost}
            onChange={(maxCost) => change({ maxCost })}
          />
        </Field>
      </div>
      <Checkbox
        label={t('stopEarly')}
        checked={entered.stopEarly}
        onChange={(stopEarly) => change({ stopEarly })}
      />
      {isUnchecked && <Notice tone="warn">{t('unchecked')}</Notice>}
      <Estimate outlook={outlook} mayStop={entered.stopEarly} />
      {error && error !== outlook.error && <Problem>{error}</Problem>}
      <div className="dshx-row">
        <Button
          guarded
          type="submit"
          variant={unconfirmed ? 'outline' : 'primary'}
          disabled={busy || outlook.isPending}
        >
          {t('start')}
        </Button>
      </div>
      {unconfirmed && (
        <Consent
          commands={unconfirmed}
          intro={source === 'prompt' ? undefined : t('confirmSuite')}
          busy={busy}
          onAnswer={start}
        />
      )}
    </form>
  )
}
