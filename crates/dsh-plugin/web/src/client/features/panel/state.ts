// Kept outside the components, so that a look at the chat or at a report loses nothing.
import type { ReportSource } from '../../../generated'
import { Cell } from '../../frame'

export type Tab = 'history' | 'sessions' | 'trial'

export const place = new Cell<{ tab: Tab; report?: ReportSource }>({ tab: 'history' })

export const go = (tab: Tab) => place.set({ tab })
export const showReport = (report: ReportSource) => place.set({ ...place.value, report })

export interface Picked {
  id: string
  title: string
}

export const picked = new Cell<{ baseline?: Picked; candidate?: Picked }>({})

export interface ArmChoice {
  kind: 'preset' | 'plugin'
  name: string
}

/** What the user has entered for a trial. The rest has defaults from DSH and the project. */
export interface Draft {
  folder?: string
  model?: string
  baseline?: ArmChoice
  candidate?: ArmChoice
  check?: string
  protect?: string
  prompt: string
  pairs: string
  maxCost: string
}

// An even number, so that each arm goes first equally often.
export const draft = new Cell<Draft>({ prompt: '', pairs: '6', maxCost: '' })
