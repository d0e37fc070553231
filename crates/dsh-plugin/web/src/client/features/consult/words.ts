// Roles and failures in the page's language.
import type { Consultation, Envelope, ExpertRole } from '../../../generated'
import { useQuery, useText } from '../../frame'
import { text } from './text'

type Key = keyof typeof text.en
type NamesIn<T> = T extends (infer Item)[]
  ? NamesIn<Item>
  : T extends object
    ? { [Name in keyof T]-?: Name | NamesIn<T[Name]> }[keyof T]
    : never
/** The card shows these in a form of their own. */
type Unlabelled = 'kind' | 'verdict' | 'summary' | 'findings' | 'severity' | 'location' | 'located'

/** A field of an answer. A new field of a contract does not compile until it has a label. */
export type Named = [Exclude<NamesIn<Envelope>, Unlabelled>, unknown]

export const fieldsOf = (part: object) => Object.entries(part) as Named[]

/** As the sidecar reads a tick: in any letter case, and with the old plugin's prefix. */
export function isTickOf(tick: string, role: string): boolean {
  return tick === role || tick.replace(/^claude-code:/, '').toLowerCase() === role.toLowerCase()
}

const isKey = (key: string): key is Key => key in text.en

export function useWords() {
  const t = useText(text)
  const roles = useQuery('consult.roles', null, 'settings.changed').data ?? []
  const label = (name: string) => {
    const key = `name.${name}`
    const own = roles.find((role) => role.name === name)?.settings.label
    return own || (isKey(key) && name !== 'general' ? t(key) : name)
  }
  const about = (role: ExpertRole) => role.settings.description || t(`about.${role.output}`)
  const failure = ({ failure, meta }: Consultation) => {
    const cause = `cause.${meta.cause}`
    return isKey(cause) ? t(cause) : t(`fault.${failure ?? 'internal'}`)
  }
  return { t, roles, label, about, failure }
}
