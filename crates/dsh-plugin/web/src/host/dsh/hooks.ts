// The places in a turn where DSH lets a plugin speak.
import type { Note, Prompt } from '../../generated'
import { messageOf } from '../../status'
import type { Dsh } from './adapter'
import type { Agent, Message, ModelCall } from './api'
import { noteMessage, textOf } from './messages'
import { type ToolUse, toolUse } from './offer'
import { findAgent, parentOf, save } from './sessions'

type Answer<Value> = Promise<Value | null> | undefined

/** Each returns nothing, at once, for a session that it does not watch. */
export interface Hooks {
  /** Answers with the reason to deny the call. */
  beforeTool(session: string, call: ToolUse, signal: AbortSignal): Answer<string>
  beforeStep(session: string, step: () => object, signal: AbortSignal): Answer<Note[]>
  /** Answers with what sends the agent back. */
  beforeStop(session: string, turn: number, signal: AbortSignal): Answer<Note>
  takesOver(session: string): boolean
  /** Answers with the turn's reply, or with `null` to let the model answer. */
  takeOver(session: string, prompt: Prompt, signal?: AbortSignal): Promise<string | null>
}

const isFromUser = (message: Message) => message.source?.kind === 'user'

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
  dsh.before('tool_hooks', 'tools/pre-execute', async (call) => {
    const reason = call.agent && (await hooks.beforeTool(call.agent.id, toolUse(call), call.signal))
    return reason ? { kind: 'deny', reason } : undefined
  })

  dsh.after('step_hooks', 'agent/pre-step', async (decision, { agent, turn, signal }) => {
    const { messages } = decision
    if (!messages) return undefined
    const describe = () => ({ turn, prompts: prompts(agent, messages) })
    const notes = await hooks.beforeStep(agent.id, describe, signal)
    return notes?.length ? { ...decision, messages: [...messages, ...notes.map(noteMessage)] } : undefined
  })

  dsh.on('step_hooks', 'agent/turn-stopping', async ({ agent, turn, signal }) => {
    const note = await hooks.beforeStop(agent.id, turn, signal)
    try {
      if (note && !signal.aborted) agent.steer(noteMessage(note))
    } catch (error) {
      // The session is being closed, which says nothing of the others.
      if ((error as { code?: string }).code !== 'AGENT_INPUT_CLOSED') throw error
    }
  })

  dsh.around('take_over', 'llm/stream', (next, [first]) => {
    const call = first as ModelCall
    // Title and compaction calls have a purpose.
    const isOurs = dsh.attempt('take_over', () => !call.purpose && hooks.takesOver(call.sessionId ?? ''))
    return isOurs ? standIn(dsh, hooks, call, next as () => AsyncIterable<object>) : next()
  })
}

/** The user's messages since the model last spoke. None in the middle of an ordinary turn. */
function unanswered({ messages }: ModelCall): Prompt | undefined {
  const start = messages.findLastIndex((message) => message.role === 'assistant') + 1
  const last = messages.slice(start).findLast(isFromUser)
  if (!last) return undefined
  // Earlier unanswered prompts were stopped by the user; they are history, not the request.
  const earlier = messages.slice(0, messages.indexOf(last))
  return {
    id: last.id,
    text: textOf(last.content),
    attachments: last.content.filter((block) => block.type !== 'text').length,
    history: earlier
      .filter(({ role }) => role === 'user' || role === 'assistant')
      .map(({ id, role, source, content }) => ({
        id: id ?? '',
        source: role === 'assistant' ? role : (source?.kind ?? ''),
        text: textOf(content),
      })),
  }
}

/** The turn's reply, or `null` if the model is to give it. */
async function replyTo(dsh: Dsh, hooks: Hooks, call: ModelCall): Promise<string | null> {
  const session = call.sessionId ?? ''
  const prompt = dsh.attempt('take_over', () => unanswered(call))
  try {
    // A message that was meant for candidates must not go to the chat's own model unannounced.
    dsh.require('take_over')
    if (!prompt) return null
    // DSH saves the message in a later hook, which a taken turn never reaches. The cards hang on it.
    const agent = findAgent(dsh, session)
    if (agent) await save(dsh, agent.session)
    return await hooks.takeOver(session, prompt, call.signal)
  } catch (error) {
    return messageOf(error)
  }
}

/** Stands in for the model, so that the turn is logged, stopped and queued like any other. */
async function* standIn(dsh: Dsh, hooks: Hooks, call: ModelCall, next: () => AsyncIterable<object>) {
  const text = await replyTo(dsh, hooks, call)
  call.signal?.throwIfAborted()
  if (text === null) return yield* next()
  yield { type: 'block-start', index: 0, blockType: 'text' }
  yield { type: 'text-delta', index: 0, text }
  yield { type: 'block-end', index: 0, block: { type: 'text', text } }
  yield { type: 'finish', reason: { kind: 'stop' } }
}
