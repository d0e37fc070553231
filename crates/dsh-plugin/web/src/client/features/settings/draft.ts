// The saved settings, with the edits that are not saved yet laid over them.
import { createContext, useContext } from 'react'
import type { SettingEdit, SettingsView } from '../../../generated'

/** A dotted key, or its parts where one may hold a dot, as a route does. */
export type SettingName = string | string[]
export type Edits = Record<string, SettingEdit>

export interface Draft {
  view: SettingsView
  edits: Edits
  refusals: Record<string, string | undefined>
  edit(key: string, edit: SettingEdit): void
}

export const DraftContext = createContext<Draft | undefined>(undefined)

export interface Setting<Value> {
  /** What saving would give, or the text as typed so far. */
  value: Value
  default: Value
  error: string | undefined
  /** Null goes back to the default. */
  set(value: Value | null): void
  /** Sets it as `dshx config set` would; the empty text goes back to the default. */
  type(text: string): void
}

function lookUp(tree: unknown, path: string[]): unknown {
  return path.reduce((node, name) => (node as Record<string, unknown> | null | undefined)?.[name], tree)
}

/** One setting, for a component inside a settings tab. */
export function useSetting<Value = unknown>(name: SettingName): Setting<Value> {
  const draft = useContext(DraftContext)
  if (!draft) throw new Error('useSetting needs the settings page around it')
  const path = typeof name === 'string' ? name.split('.') : name
  const key = path.map((part) => (/^[\w-]+$/.test(part) ? part : JSON.stringify(part))).join('.')
  const standard = lookUp(draft.view.defaults, path)
  const edit = draft.edits[key]
  const edited = edit && ('text' in edit ? edit.text : (edit.json ?? standard))
  return {
    value: (edit ? edited : lookUp(draft.view.values, path)) as Value,
    default: standard as Value,
    error: draft.refusals[key],
    set: (json) => draft.edit(key, { json } as SettingEdit),
    type: (text) => draft.edit(key, { text }),
  }
}
