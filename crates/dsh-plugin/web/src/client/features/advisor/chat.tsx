// Consultations in the chat: each after the step that it is about, or under the final answer.
import type { AdvisorRun, AdvisorStepMark } from '../../../generated'
import { Cell, type ChatEvent, type SessionProps } from '../../frame'
import { cards } from './runs'
import { useView, views } from './view'

const keyOf = ({ time_ms, call }: AdvisorStepMark) => `${time_ms} ${call ?? ''}`

function keyOfRow({ type, time, data }: ChatEvent): string | undefined {
  if (type === 'tool/call') return keyOf({ time_ms: time, call: data.callId ?? null })
  return type === 'assistant/message' ? keyOf({ time_ms: time, call: null }) : undefined
}

/** Picks the rows that some consultation is about. DSH reads all rows again when it changes. */
export const advisedRows = new Cell<(row: ChatEvent) => string | undefined>(() => undefined)

let advised = new Set<string>()
views.subscribe(() => {
  const runs = Object.values(views.value).flatMap((view) => view?.status.runs ?? [])
  const keys = new Set(runs.flatMap((run) => (run.step ? keyOf(run.step) : [])))
  if (keys.size === advised.size && [...keys].every((key) => advised.has(key))) return
  advised = keys
  advisedRows.set((row) => {
    const key = keyOfRow(row)
    return key && keys.has(key) ? key : undefined
  })
})

export function StepAdvice({ sessionId, node }: SessionProps & { node: { data: string } }) {
  return <Advice session={sessionId} isHere={({ step }) => step !== null && keyOf(step) === node.data} />
}

export function FinalAdvice({ sessionId, turn }: SessionProps & { turn: { turn: number } }) {
  return <Advice session={sessionId} isHere={(run) => run.step === null && run.turn === turn.turn} />
}

function Advice({ session, isHere }: { session: string; isHere(run: AdvisorRun): boolean }) {
  const view = useView(session)
  const shown = view ? cards(view, (run) => run.session === session && isHere(run)) : []
  return shown.length > 0 ? <div className="dshx dshx-stack dshx-advice-list">{shown}</div> : null
}
