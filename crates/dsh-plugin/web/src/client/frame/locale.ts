import { useMemo } from 'react'
import { fill } from '../../status'
import { Cell, useCell } from './cell'
import type { ClientContext } from './dsh'

export type Language = 'en' | 'zh'
export type Dictionary<Key extends string> = Record<Language, Record<Key, string>>
export type Translate<Key extends string> = (key: Key, values?: Record<string, unknown>) => string

export const language = new Cell<Language>('en')

export function followLocale({ locale }: ClientContext): () => void {
  const update = () => language.set(locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en')
  update()
  return locale.subscribe(update)
}

/** The Chinese texts must have exactly the English keys, or the type check and the build fail. */
export function dictionary<Key extends string>(
  en: Record<Key, string>,
  zh: Record<NoInfer<Key>, string>,
): Dictionary<Key> {
  return { en, zh }
}

/** For use outside components, such as in a slot's `label`. */
export function translate<Key extends string>(texts: Dictionary<Key>): Translate<Key> {
  return (key, values) => fill(texts[language.value][key] ?? key, values)
}

export function useLanguage(): Language {
  return useCell(language)
}

export function useText<Key extends string>(texts: Dictionary<Key>): Translate<Key> {
  const current = texts[useLanguage()]
  return useMemo(() => (key, values) => fill(current[key] ?? key, values), [current])
}
