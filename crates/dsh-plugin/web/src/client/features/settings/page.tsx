// One page for all tabs. Edits are checked as they are typed, and saved together.
import { useState } from 'react'
import {
  Boundary,
  Button,
  Cell,
  call,
  Notice,
  Problem,
  Tabs,
  useAction,
  useCell,
  useQuery,
  useText,
} from '../../frame'
import { type Draft, DraftContext, type Edits, labels, valuesAfter, withEdit } from './draft'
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
  const request = { edits: Object.fromEntries(Object.entries(edits).map(([key, { edit }]) => [key, edit])) }
  const refusals = useQuery('settings.check', isDirty ? request : undefined, 'settings.changed').data ?? {}
  const saving = useAction()
  const tab = all.find(({ id }) => id === selected) ?? all[0]
  if (error) return <Problem>{error}</Problem>
  if (!view || !tab) return null

  const draft: Draft = {
    view,
    values: valuesAfter(view, edits),
    refusals,
    edit(path, edit) {
      setSaved(false)
      unsaved.set(withEdit(view, unsaved.value, path, edit))
    },
  }
  const tabOf = (key: string) => all.find(({ id, section }) => key.startsWith(`${section ?? id}.`)) ?? tab
  const save = () =>
    saving.run(async () => {
      const [refused] = Object.keys(await call('settings.save', request))
      if (refused !== undefined) return select(tabOf(refused).id)
      // What was typed while saving stays unsaved.
      unsaved.set(
        Object.fromEntries(Object.entries(unsaved.value).filter(([key, edit]) => edits[key] !== edit)),
      )
      setSaved(true)
      reload()
    })
  const refused = Object.keys(refusals).map((key) => {
    const names = { field: labels.get(key), tab: tabOf(key).label() }
    return names.field ? t('fieldOnTab', names) : names.tab
  })
  const problem =
    saving.error ??
    refusals[''] ??
    (refused.length > 0 && t('refused', { fields: refused.join(t('separator')) }))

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
