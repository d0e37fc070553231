// What the user has entered for a trial. The rest has defaults from DSH and the project.
import type { HistoryRow, TaskSource } from '../../../../generated'
import { call } from '../../../frame'
import { type AgentChoice, choiceOf } from '../agent'
import { remembered } from '../remembered'
import { go } from '../state'

export interface Draft {
  folder?: string
  model?: string
  arms?: AgentChoice[]
  without: string
  stopEarly: boolean
  source: TaskSource['kind']
  prompt: string
  base: string
  suite: string
  /** The record that the form was filled from. */
  earlier?: { id: string; title: string; kind: HistoryRow['kind']; hasTasks: boolean }
  check?: string
  setup?: string
  protect?: string
  timeout: string
  repeats?: string
  jobs: string
  maxCost: string
}

const EMPTY: Draft = {
  without: '',
  stopEarly: false,
  source: 'prompt',
  prompt: '',
  base: '',
  suite: 'suite.toml',
  timeout: '',
  jobs: '1',
  maxCost: '',
}

export const draft = remembered('trial', EMPTY)

/** Shows the form, unless a trial is running: then it is there once that has ended. */
async function showForm(next: Draft): Promise<void> {
  draft.set(next)
  await call('panel.dismiss', null)
  go('trial')
}

export const clearDraft = () => draft.set({ ...EMPTY, folder: draft.value.folder })

/** Keeps the arms and limits that were entered, unless they are those of an earlier record. */
export function runSuite(folder: string, suite: string): Promise<void> {
  const entered = draft.value.earlier ? EMPTY : draft.value
  return showForm({ ...entered, folder, source: 'suite', suite, repeats: undefined })
}

export async function runAgain({ id, title, kind }: HistoryRow): Promise<void> {
  const form = await call('panel.again', id)
  const { tasks } = form
  await showForm({
    ...EMPTY,
    ...(tasks.kind === 'prompt' && { prompt: tasks.prompt, base: tasks.base }),
    folder: form.folder,
    model: form.model || undefined,
    arms: form.arms.map(choiceOf),
    without: form.without.join('\n'),
    stopEarly: form.stop_early,
    source: tasks.kind,
    earlier: { id, title, kind, hasTasks: tasks.kind === 'trial' },
    check: form.check ?? undefined,
    setup: form.setup ?? undefined,
    protect: form.protect?.join('\n'),
    timeout: form.timeout,
    repeats: form.repeats,
    jobs: form.jobs,
    maxCost: form.max_cost,
  })
}
