import { useEffect, useRef, useState } from 'react'
import type { BoardView, ChatProgress, ChatState, Round, TurnRef } from '../../../generated'
import { Cell, useCell, usePush, useQuery } from '../../frame'

/** How soon what another process did shows, such as a decision made in a terminal. */
const POLL_MS = 2000
const UNDO_POLL_MS = 5000
/** Enough to bridge the time that a view takes to arrive. */
const KEPT_PUSHES = 200

const chats = new Cell<Record<string, ChatState | undefined>>({})

export const setChat = (session: string, chat: ChatState) => chats.set({ ...chats.value, [session]: chat })

/** Loads a chat's state for all its components, so that a long chat does not ask once per message. */
export function useChatLoader(session: string | undefined): string | undefined {
  const params = session === undefined ? undefined : { session }
  const { data, error, reload } = useQuery(
    'chat.state',
    params,
    'chat.changed',
    (it) => it.session === session,
  )
  useEffect(() => {
    if (session && data) setChat(session, data)
  }, [session, data])
  const gate = data?.gate
  useEffect(() => {
    const timer = gate ? setInterval(reload, POLL_MS) : undefined
    addEventListener('focus', reload)
    return () => {
      clearInterval(timer)
      removeEventListener('focus', reload)
    }
  }, [gate, reload])
  return error
}

export function useChat(session: string): ChatState | undefined {
  return useCell(chats)[session]
}

function advance(view: BoardView, { revision, index, from, run, view: shown }: ChatProgress): BoardView {
  const old = view.round?.candidates[index]
  if (!view.round || !old || view.revision !== revision - 1) return view
  const timeline = [...old.timeline.slice(0, from), ...run.timeline]
  const candidates = view.round.candidates.with(index, { ...run, timeline })
  const spans = [...(view.candidates[index]?.spans.slice(0, from) ?? []), ...shown.spans]
  return {
    ...view,
    revision,
    candidates: view.candidates.with(index, { ...shown, spans }),
    round: { ...view.round, candidates },
  }
}

/** A message's round, kept current by pushes, and asked for again when `version` changes. */
export function useTurn(turn: TurnRef, version: string | null) {
  const { data, error, reload } = useQuery(
    'chat.turn',
    turn,
    'chat.changed',
    (it) => it.message === turn.message,
  )
  const [view, setView] = useState<BoardView>()
  const latest = useRef<{ view?: BoardView; pushes: ChatProgress[]; version: string | null }>({
    pushes: [],
    version,
  }).current

  useEffect(() => {
    latest.view = data && latest.pushes.reduce(advance, data)
    setView(latest.view)
  }, [data, latest])
  usePush('chat.progress', (progress) => {
    if (progress.message !== turn.message) return
    latest.pushes = [...latest.pushes.slice(-KEPT_PUSHES), progress]
    latest.view &&= advance(latest.view, progress)
    setView(latest.view)
    if ((latest.view?.revision ?? 0) < progress.revision) reload()
  })
  useEffect(() => {
    if (latest.version !== version) reload()
    latest.version = version
  }, [version, latest, reload])
  // The sidecar of a killed DSH is still saving this round, and has no page to tell.
  const isElsewhere = view?.revision === null && view.round?.state === 'running'
  useEffect(() => {
    const timer = isElsewhere ? setInterval(reload, POLL_MS) : undefined
    return () => clearInterval(timer)
  }, [isElsewhere, reload])
  return { view, error, reload }
}

/** Any commit or push ends the chance to undo, and an edit in an opened folder is a turn. Nothing announces these. */
export function useOutsideChanges(view: BoardView | undefined, reload: () => void): void {
  const isAdopted = Boolean(view?.round?.adoption)
  const canUndo = view?.can_undo
  const hasFolder = view?.round?.candidates.some((run) => run.tree)
  usePush('chat.decided', () => isAdopted && reload())
  useEffect(() => {
    if (!canUndo && !hasFolder) return
    const timer = canUndo ? setInterval(() => document.hidden || reload(), UNDO_POLL_MS) : undefined
    addEventListener('focus', reload)
    return () => {
      clearInterval(timer)
      removeEventListener('focus', reload)
    }
  }, [canUndo, hasFolder, reload])
}

/** The time, ticking each second while `isRunning`. */
export function useNow(isRunning: boolean): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = isRunning ? setInterval(() => setNow(Date.now()), 1000) : undefined
    return () => clearInterval(timer)
  }, [isRunning])
  return now
}

/** What a round is doing, as its badge says. */
export function stateOf(view: BoardView, round: Round) {
  if (view.question) return 'waiting'
  return view.revision === null ? round.state : 'running'
}
