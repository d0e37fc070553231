// Roles and failures in the page's language.
import type { Consultation, ExpertRole } from '../../../generated'
import { useQuery, useText } from '../../frame'
import { text } from './text'

export type Key = keyof typeof text.en

export const isKey = (key: string): key is Key => key in text.en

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
