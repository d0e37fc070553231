// One page for all tabs. Edits are checked as they are typed, and saved together.
import { useState } from 'react'
import {
  Boundary,
  Button,
  Cell,
  call,
  Notice,
  Tabs,
  useAction,
  useCell,
  useQuery,
  useText,
} from '../../frame'
import { type Draft, DraftContext, type Edits } from './draft'
import { tabs } from './registry'
import { text } from './text'

/** Outlives the page, so that closing DSH's settings by mistake loses nothing. */
const unsaved = new Cell<Edits>({})

export function SettingsPage() {
  const t = useText(text)
  const all = useCell(tabs)
  const edits = useCell(unsaved)
  const [selected, select] = useState('')
  const [saved, setSaved] = useState(false)
  const { data: view, error, reload } = useQuery('settings.read', null, 'settings.changed')
  const isDirty = Object.keys(edits).length > 0
  const refusals = useQuery('settings.check', isDirty ? { edits } : undefined).data ?? {}
  const saving = useAction()
  const tab = all.find(({ id }) => id === selected) ?? all[0]
  if (error) return <Notice tone="error">{error}</Notice>
  if (!view || !tab) return null

  const draft: Draft = {
    view,
    edits,
    refusals,
    edit(key, edit) {
      setSaved(false)
      unsaved.set({ ...unsaved.value, [key]: edit })
    },
  }
  const save = () =>
    saving.run(async () => {
      const [refusal] = Object.entries(await call('settings.save', { edits }))
      if (refusal) {
        const owner = all.find(({ id, section }) => refusal[0].startsWith(`${section ?? id}.`))
        return select(owner?.id ?? tab.id)
      }
      // What was typed while saving stays unsaved.
      unsaved.set(
        Object.fromEntries(Object.entries(unsaved.value).filter(([key, edit]) => edits[key] !== edit)),
      )
      setSaved(true)
      reload()
    })
  const refused = Object.keys(refusals)
  const problem =
    saving.error ?? refusals[''] ?? (refused.length > 0 && t('refused', { keys: refused.join(', ') }))

  return (
    <div className="dshx dshx-settings">
      <h2>dshx</h2>
      <p className="dshx-muted">{t('shared', { path: view.path })}</p>
      {view.warnings.length > 0 && <Notice tone="warn">{view.warnings.join('\n')}</Notice>}
      <DraftContext.Provider value={draft}>
        <Tabs
          label={t('sections')}
          tabs={all.map(({ id, label }) => ({ id, label: label() }))}
          value={tab.id}
          onChange={select}
        >
          <Boundary key={tab.id} fallback={<Notice tone="error">{t('tabFailed')}</Notice>}>
            <tab.Content />
          </Boundary>
        </Tabs>
      </DraftContext.Provider>
      <footer className="dshx-row">
        <span className="dshx-grow dshx-muted" role="status" data-problem={problem ? true : undefined}>
          {problem || (isDirty ? t('unsaved') : saved && t('saved'))}
        </span>
        <Button disabled={!isDirty} onClick={() => unsaved.set({})}>
          {t('discard')}
        </Button>
        <Button variant="primary" disabled={!isDirty || saving.busy} onClick={save}>
          {t('save')}
        </Button>
      </footer>
    </div>
  )
}
