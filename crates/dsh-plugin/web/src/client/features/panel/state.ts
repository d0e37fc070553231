// Kept outside the components, so that a look at the chat or at a report, or a reload, loses nothing.
import type { ReportSource } from '../../../generated'
import { remembered } from './remembered'

export const TABS = ['history', 'sessions', 'mining', 'trial', 'leaderboard'] as const
export type Tab = (typeof TABS)[number]

export const panel = remembered('panel', { isOpen: false })

export const place = remembered<{ tab: Tab; report?: ReportSource; showsRuns?: boolean }>('place', {
  tab: 'history',
})

let opener: Element | null = null

export const go = (tab: Tab) => place.set({ tab })

export function showReport(report: ReportSource): void {
  opener = document.activeElement
  // So that the browser's own Back leaves the report, and not DSH.
  if (!history.state?.dshxReport) history.pushState({ dshxReport: true }, '')
  place.set({ tab: place.value.tab, report })
}

/** The button that led to the last report, if it is still there. */
export function takeOpener(): HTMLElement | undefined {
  const button = opener
  opener = null
  return button instanceof HTMLButtonElement && button.checkVisibility() ? button : undefined
}

export const historySearch = remembered('history', { text: '' })
export const sessionSearch = remembered('sessions', { text: '', subagents: false, runs: false })

export interface Picked {
  id: string
  title: string
}

export const picked = remembered<{ baseline?: Picked; candidate?: Picked }>('picked', {})
