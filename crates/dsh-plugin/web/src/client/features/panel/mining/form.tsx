// The form for mining tasks from a project's history.
import { type FormEvent, useState } from 'react'
import type { CommandsAnswer, MiningForm, ProjectCommands } from '../../../../generated'
import {
  Button,
  Checkbox,
  call,
  Field,
  Problem,
  TextInput,
  useAction,
  useCell,
  useQuery,
  useText,
} from '../../../frame'
import { type AgentChoice, AgentField, freshModel, specOf, useModels } from '../agent'
import { CommandField, Consent, CountField, FolderField } from '../fields'
import { remembered } from '../remembered'
import { text as panelText } from '../text'
import { text } from './text'

interface Draft {
  folder?: string
  file: string
  commits: string
  check?: string
  setup?: string
  writer?: AgentChoice
  maxCost: string
}

const draft = remembered<Draft>('mining', { file: 'suite.toml', commits: '300', maxCost: '' })

export function NewMining({ folders }: { folders: string[] }) {
  const t = useText(text)
  const shared = useText(panelText)
  const entered = useCell(draft)
  const [unconfirmed, setUnconfirmed] = useState<ProjectCommands | null>()
  const change = (part: Partial<Draft>) => {
    setUnconfirmed(null)
    draft.set({ ...draft.value, ...part })
  }
  const { file, commits, check, setup, writer, maxCost } = entered
  const folder = entered.folder ?? folders[0] ?? ''
  const project = useQuery('panel.project', folder.trim() || undefined)
  const firstModel = freshModel(useModels(), [])
  const form: MiningForm = {
    folder: folder.trim(),
    file,
    commits,
    check: check ?? null,
    setup: setup ?? null,
    writer: writer ? specOf(writer) : null,
    max_cost: maxCost,
  }
  const { run, busy, error } = useAction()
  const start = (answer: CommandsAnswer | null) =>
    run(async () => setUnconfirmed(await call('panel.mine', { form, answer, is_unconfined: false })))
  const submit = (event: FormEvent) => {
    event.preventDefault()
    start(null)
  }

  return (
    <form className="dshx-stack" onSubmit={submit}>
      <p>{t('intro')}</p>
      <div className="dshx-panel-fields">
        <FolderField
          value={folder}
          folders={folders}
          error={project.error}
          onChange={(folder) => change({ folder })}
        />
        <CountField
          label={t('commits')}
          hint={t('commitsHint')}
          value={commits}
          onChange={(commits) => change({ commits })}
        />
        <CommandField
          label={shared('check')}
          hint={t('checkHint')}
          placeholder={t('findCheck')}
          value={check ?? project.data?.check ?? ''}
          onChange={(check) => change({ check })}
        />
        <CommandField
          label={shared('setup')}
          hint={shared('setupHint')}
          placeholder={shared('none')}
          value={setup ?? project.data?.setup ?? ''}
          onChange={(setup) => change({ setup })}
        />
      </div>
      <Field label={shared('suiteFile')} hint={t('fileHint')}>
        <TextInput code required value={file} onChange={(file) => change({ file })} />
      </Field>
      <Checkbox
        label={t('useWriter')}
        checked={writer !== undefined}
        onChange={(isOn) => change({ writer: isOn ? firstModel : undefined })}
      />
      {writer && (
        <div className="dshx-panel-fields">
          <AgentField
            isExpert
            label={t('writer')}
            agent={writer}
            firstModel={firstModel.name}
            onChange={(writer) => change({ writer })}
          />
          <Field label={t('maxCost')} hint={t('maxCostHint')}>
            <TextInput
              inputMode="decimal"
              placeholder={shared('none')}
              value={maxCost}
              onChange={(maxCost) => change({ maxCost })}
            />
          </Field>
        </div>
      )}
      {error && <Problem>{error}</Problem>}
      <div className="dshx-row">
        <Button guarded type="submit" variant={unconfirmed ? 'outline' : 'primary'} disabled={busy}>
          {t('start')}
        </Button>
        <span className="dshx-muted">{t(writer ? 'writerIsBilled' : 'isFree')}</span>
      </div>
      {unconfirmed && <Consent commands={unconfirmed} busy={busy} onAnswer={start} />}
    </form>
  )
}
