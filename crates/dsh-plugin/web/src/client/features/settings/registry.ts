import type { ComponentType } from 'react'
import { Cell } from '../../frame'

export interface SettingsTab {
  id: string
  /** Comparison is 10, prices 80 and programs 90. */
  order: number
  label(): string
  Content: ComponentType
  /** The section of config.toml that it edits, if that is not its id. */
  section?: string
}

export const tabs = new Cell<SettingsTab[]>([])

/** Call it in a feature's `setup`. */
export function addSettingsTab(tab: SettingsTab): void {
  const others = tabs.value.filter(({ id }) => id !== tab.id)
  tabs.set([...others, tab].sort((a, b) => a.order - b.order))
}
