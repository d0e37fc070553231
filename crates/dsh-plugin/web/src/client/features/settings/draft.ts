// The saved settings, with the edits that are not saved yet laid over them.
import { createContext, useContext } from 'react'
import type { SettingEdit, SettingsView } from '../../../generated'

/** A dotted key, or its parts where one may hold a dot, as a route does. */
export type SettingName = string | string[]
/** By dotted key. */
export type Edits = Record<string, { path: string[]; edit: SettingEdit }>

export interface Draft {
  view: SettingsView
  /** What saving would give. */
  values: unknown
  refusals: Record<string, string | undefined>
  /** Without `edit`, the setting goes back to what is saved. */
  edit(path: string[], edit?: SettingEdit): void
}

export const DraftContext = createContext<Draft | undefined>(undefined)

/** The label of each field that has been shown, by key. */
export const labels = new Map<string, string>()

export interface Setting<Value> {
  /** What saving would give, or the text as typed so far. */
  value: Value
  saved: Value
  default: Value
  error: string | undefined
  /** Null goes back to the default, and removes an entry such as a profile. */
  set(value: Value | null): void
  /** Sets it as `dshx config set` would; the empty text goes back to the default. */
  type(text: string): void
  /** Drops the edits of it and of all within it. */
  revert(): void
}

function keyOf(path: string[]): string {
  return path.map((part) => (/^[\w-]+$/.test(part) ? part : JSON.stringify(part))).join('.')
}

function lookUp(tree: unknown, path: string[]): unknown {
  const member = (node: unknown, name: string) => Object.getOwnPropertyDescriptor(node ?? {}, name)?.value
  return path.reduce(member, tree)
}

function withValue(tree: unknown, [name, ...rest]: string[], value: unknown): unknown {
  if (name === undefined) return value
  const members = Object.entries({ ...(tree ?? {}), [name]: withValue(lookUp(tree, [name]), rest, value) })
  return Object.fromEntries(members.filter(([, member]) => member !== undefined))
}

/** Applies them as the sidecar does: a section before the settings within it. */
export function valuesAfter(view: SettingsView, edits: Edits): unknown {
  const outerFirst = Object.values(edits).sort((a, b) => a.path.length - b.path.length)
  return outerFirst.reduce<unknown>((values, { path, edit }) => {
    const value = 'text' in edit ? edit.text : (edit.json ?? lookUp(view.defaults, path))
    return withValue(values, path, value)
  }, view.values)
}

/** An edit replaces those of all within its setting, which would otherwise bring a removed entry back. */
export function withEdit(view: SettingsView, edits: Edits, path: string[], edit?: SettingEdit): Edits {
  const isWithin = (other: string[]) => path.every((part, index) => other[index] === part)
  const others = Object.fromEntries(Object.entries(edits).filter(([, other]) => !isWithin(other.path)))
  const isNoChange = !edit || leavesAsItIs(lookUp(valuesAfter(view, others), path), edit)
  return isNoChange ? others : { ...others, [keyOf(path)]: { path, edit } }
}

/** Saving such an edit would fix today's default in the file. */
function leavesAsItIs(value: unknown, edit: SettingEdit): boolean {
  if ('text' in edit) return edit.text === String(value ?? '')
  return edit.json === null ? value === undefined : JSON.stringify(edit.json) === JSON.stringify(value)
}

export function useDraft(): Draft {
  const draft = useContext(DraftContext)
  if (!draft) throw new Error('a setting needs the settings page around it')
  return draft
}

/** Any setting, for a component inside a settings tab. `label` names it when its value is refused. */
export function useSettings() {
  const { view, values, refusals, edit } = useDraft()
  return <Value = unknown>(name: SettingName, label?: string): Setting<Value> => {
    const path = typeof name === 'string' ? name.split('.') : name
    if (label) labels.set(keyOf(path), label)
    return {
      value: lookUp(values, path) as Value,
      saved: lookUp(view.values, path) as Value,
      default: lookUp(view.defaults, path) as Value,
      error: refusals[keyOf(path)],
      set: (json) => edit(path, { json } as SettingEdit),
      type: (text) => edit(path, { text }),
      revert: () => edit(path),
    }
  }
}

export function useSetting<Value = unknown>(name: SettingName, label?: string): Setting<Value> {
  return useSettings()<Value>(name, label)
}
