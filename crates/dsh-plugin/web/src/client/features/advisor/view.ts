import { useEffect } from 'react'
import type { AdvisorView } from '../../../generated'
import { Cell, useCell, usePush, useQuery } from '../../frame'

export const MODES = ['manual', 'escalate', 'continuous'] as const
export const TRIGGERS = ['manual', 'escalation', 'continuous', 'completion'] as const
export const WAITS = ['block', 'background'] as const

/** By session. The Advisor button asks once, and each of a long chat's turns reads its answer. */
export const views = new Cell<Record<string, AdvisorView | undefined>>({})

export function useLiveView(session: string) {
  const query = useQuery('advisor.view', { session }, 'advisor.changed')
  usePush('settings.changed', query.reload)
  const { data } = query
  useEffect(() => {
    if (data) views.set({ ...views.value, [session]: data })
  }, [session, data])
  return query
}

export function useView(session: string): AdvisorView | undefined {
  return useCell(views)[session]
}
