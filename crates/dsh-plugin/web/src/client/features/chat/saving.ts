// Saving a chat's setup as it is edited, and holding a message back until it is saved.
import { type RefObject, useEffect, useRef } from 'react'
import type { ChatSetup } from '../../../generated'
import { Cell, call, messageOf, useCell } from '../../frame'
import { firstChoice } from './routes'
import { setChat } from './state'

/** What the form shows and the sidecar does not have yet. */
const unsaved = new Map<string, ChatSetup>()
const saves = new Map<string, Promise<boolean>>()
const errors = new Cell<Record<string, string | undefined>>({})

export const unsavedSetup = (session: string) => unsaved.get(session)
export const useSaveError = (session: string) => useCell(errors)[session]

export function editSetup(session: string, setup: ChatSetup): void {
  unsaved.set(session, setup)
  void saveSetup(session)
}

/** Resolves to whether the sidecar has every edit. One that failed earlier is tried again. */
export async function saveSetup(session: string): Promise<boolean> {
  const save = saves.get(session) ?? sendEdits(session).finally(() => saves.delete(session))
  saves.set(session, save)
  return save
}

/** One call at a time, with the newest edit, so that the last one wins. */
async function sendEdits(session: string): Promise<boolean> {
  let error: string | undefined
  try {
    for (let setup = unsaved.get(session); setup; setup = unsaved.get(session)) {
      const routes = setup.routes.length > 0 ? setup.routes : firstChoice(await call('routes', null))
      setChat(session, await call('chat.setup', { session, setup: { ...setup, routes } }))
      if (unsaved.get(session) === setup) unsaved.delete(session)
    }
  } catch (failure) {
    error = messageOf(failure)
  }
  errors.set({ ...errors.value, [session]: error })
  return error === undefined
}

/** Enter in the editor, or a click on one of DSH's buttons, which cannot be told from Send. */
function sender(event: Event): HTMLElement | null {
  if (!(event.target instanceof Element) || event.target.closest('.dshx')) return null
  if (!(event instanceof KeyboardEvent)) return event.target.closest('button')
  const sends = event.key === 'Enter' && !event.shiftKey && !event.isComposing
  return sends ? event.target.closest('[contenteditable=true]') : null
}

/**
 * DSH has no hook before it sends, so this holds the key or click, and repeats it once the setup is
 * saved. `anchor` is an element in the session's composer.
 */
export function useSendWhenSaved(session: string, anchor: RefObject<HTMLElement>): void {
  const held = useRef<Event>()
  useEffect(() => {
    const hold = async (event: Event) => {
      const element = unsaved.has(session) ? sender(event) : null
      if (!element?.closest('[data-composer-card]')?.contains(anchor.current)) return
      event.preventDefault()
      event.stopImmediatePropagation()
      held.current = event
      if (!(await saveSetup(session)) || held.current !== event) return
      if (event instanceof KeyboardEvent) element.dispatchEvent(new KeyboardEvent(event.type, event))
      else element.click()
    }
    const listening = new AbortController()
    for (const type of ['keydown', 'click'])
      addEventListener(type, hold, { capture: true, signal: listening.signal })
    return () => listening.abort()
  }, [session, anchor])
}
