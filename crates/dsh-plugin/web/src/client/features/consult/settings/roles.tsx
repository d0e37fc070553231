// The list of roles. A role is saved at once, apart from the page's other edits.
import { useState } from 'react'
import type { ExpertRole, RoleEdit, RoleProblem } from '../../../../generated'
import { Badge, Button, Cell, call, Notice, useAction, useCell, useText } from '../../../frame'
import { SettingGroup, useSetting } from '../../settings'
import { isTickOf, useWords } from '../words'
import { Editor } from './editor'
import { text } from './text'

/** The role that was last removed or given its defaults back. It outlives the page. */
const lastRemoved = new Cell<{ role: ExpertRole; label: string; wasTicked: boolean } | undefined>(undefined)

export function Roles() {
  const t = useText(text)
  const { roles, label, about } = useWords()
  const [editing, setEditing] = useState<{ role?: ExpertRole }>()
  const ticks = useSetting<string[]>('consult.auto.roles')

  const save = async (edit: RoleEdit): Promise<RoleProblem | null> => {
    const problem = await call('consult.edit_role', edit)
    const old = roles.find(({ name }) => name === edit.old_name)
    if (problem || !old) return problem
    const isOld = (tick: string) => isTickOf(tick, old.name)
    if (!edit.settings)
      lastRemoved.set({ role: old, label: label(old.name), wasTicked: ticks.saved.some(isOld) })
    // Ticks that are not saved yet must not bring the old name back.
    const remains = edit.settings !== null || old.built_in
    if (ticks.value !== ticks.saved)
      ticks.set(ticks.value.flatMap((tick) => (isOld(tick) ? (remains ? edit.name : []) : tick)))
    return null
  }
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
      <Undo />
      <Button onClick={() => setEditing({})}>{t('addRole')}</Button>
      {editing && <Editor role={editing.role} onSave={save} onClose={() => setEditing(undefined)} />}
    </SettingGroup>
  )
}

function Undo() {
  const t = useText(text)
  const removed = useCell(lastRemoved)
  const ticks = useSetting<string[]>('consult.auto.roles')
  const action = useAction()
  if (!removed) return null
  const { name, settings, built_in } = removed.role
  const undo = () =>
    action.run(async () => {
      const tick = removed.wasTicked && !built_in
      const problem = await call('consult.edit_role', {
        old_name: built_in ? name : null,
        name,
        settings,
        tick,
      })
      if (problem) throw new Error(t(`problem.${problem.problem}`, problem))
      if (tick && ticks.value !== ticks.saved) ticks.set([...new Set([...ticks.value, name])])
      lastRemoved.set(undefined)
    })
  return (
    <div className="dshx-consult-backend">
      <Notice
        tone={action.error ? 'error' : 'neutral'}
        action={
          <Button disabled={action.busy} onClick={undo}>
            {t('undo')}
          </Button>
        }
      >
        {action.error ?? t(built_in ? 'wasRestored' : 'wasRemoved', { name: removed.label })}
      </Notice>
    </div>
  )
}
