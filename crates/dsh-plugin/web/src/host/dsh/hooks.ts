// The places in a turn where DSH lets a plugin speak.
import type { Note } from '../../generated'
import type { Dsh } from './adapter'
import type { Agent, Message } from './api'
import { isFromUser, noteMessage, textOf } from './messages'
import { type ToolUse, toolUse } from './offer'
import { parentOf } from './sessions'
import { TakeOver, type TakeOverHooks } from './takeover'

type Answer<Value> = Promise<Value | null> | undefined

/** Each returns nothing, at once, for a session that it does not watch. */
export interface Hooks extends TakeOverHooks {
  /** Answers with the reason to deny the call. */
  beforeTool(session: string, call: ToolUse, signal: AbortSignal): Answer<string>
  beforeStep(session: string, step: () => object, signal: AbortSignal): Answer<Note[]>
  /** Answers with what sends the agent back. */
  beforeStop(session: string, turn: number, signal: AbortSignal): Answer<Note>
}

/** What the user or the delegating agent asks. The latter's text follows a block that names it. */
function prompts(agent: Agent, messages: Message[]): string[] {
  const parent = parentOf(agent.session.header)
  return messages.flatMap((message) => {
    if (isFromUser(message)) return [textOf(message.content)]
    const isDelegated = message.source?.kind === 'agent-message' && message.source.senderSessionId === parent
    return isDelegated ? [textOf(message.content.slice(1))] : []
  })
}

export function installHooks(dsh: Dsh, hooks: Hooks): void {
  const takeOver = new TakeOver(dsh, hooks)

  dsh.before('tool_hooks', 'tools/pre-execute', async (call) => {
    const reason = call.agent && (await hooks.beforeTool(call.agent.id, toolUse(call), call.signal))
    return reason ? { kind: 'deny', reason } : undefined
  })

  dsh.after('step_hooks', 'agent/pre-step', async (decision, { agent, turn, step, signal }) => {
    const { messages } = decision
    if (!messages) return undefined
    takeOver.noteStep(agent, step, messages)
    const describe = () => ({ turn, prompts: prompts(agent, messages) })
    const notes = await hooks.beforeStep(agent.id, describe, signal)
    return notes?.length ? { ...decision, messages: [...messages, ...notes.map(noteMessage)] } : undefined
  })

  dsh.on('step_hooks', 'agent/turn-stopping', async ({ agent, turn, signal }) => {
    // No model has worked in it, so there is none to send back.
    if (takeOver.hasTaken(agent)) return
    const note = await hooks.beforeStop(agent.id, turn, signal)
    try {
      if (note && !signal.aborted) agent.steer(noteMessage(note))
    } catch (error) {
      // The session is being closed, which says nothing of the others.
      if ((error as { code?: string }).code !== 'AGENT_INPUT_CLOSED') throw error
    }
  })
}
