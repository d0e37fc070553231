// DSH's hooks, each forwarded only for the sessions where the sidecar asked for it.
import type { Note, Prompt, Watch } from '../generated'
import { messageOf } from '../status'
import type { Context, Execution, Message, ModelCall } from './dsh'
import { noteMessage, textOf } from './messages'
import type { Sessions } from './sessions'
import type { Sidecar } from './sidecar'

const isPrompt = (message: Message) => message.source?.kind === 'user'

function watches(watch: Watch | undefined, tool: string): boolean {
  return typeof watch === 'object' ? watch.tools.includes(tool) : watch === 'all'
}

function toolUse({ callId, name, arguments: args }: Execution) {
  return { id: callId, name, arguments: args ?? null }
}

export function forwardHooks(ctx: Context, sidecar: Sidecar, sessions: Sessions): void {
  ctx.on('tools/pre-execute', async (call, next) => {
    const { session, attention } = sessions.get(call.agent?.id) ?? {}
    if (!watches(attention?.pre_execute, call.name)) return next()
    const reason = await sidecar.ask<string>(
      'session',
      { hook: 'pre_execute', session, call: toolUse(call) },
      call.signal,
    )
    return reason ? { kind: 'deny', reason } : next()
  })

  ctx.on('tools/post-execute', async (call, { isError, content, value }, next) => {
    const { session, attention } = sessions.get(call.agent?.id) ?? {}
    const decision = await next()
    if (!watches(attention?.post_execute, call.name)) return decision
    const exit_code = Number.isInteger(value?.exitCode) ? value?.exitCode : null
    const params = {
      hook: 'post_execute',
      session,
      call: toolUse(call),
      result: { is_error: isError, text: textOf(content), exit_code },
    }
    const notes = await sidecar.ask<Note[]>('session', params, call.signal)
    if (!notes?.length) return decision
    return {
      ...decision,
      additionalContexts: [...(decision.additionalContexts ?? []), ...notes.map(noteMessage)],
    }
  })

  ctx.on('agent/pre-step', async ({ agent, turn, step, signal }, next) => {
    const { session, attention } = sessions.get(agent.id) ?? {}
    const decision = await next()
    if (!attention?.pre_step || !decision.messages) return decision
    const prompts = decision.messages.filter(isPrompt).map((prompt) => textOf(prompt.content))
    const notes = await sidecar.ask<Note[]>(
      'session',
      { hook: 'pre_step', session, step: { turn, step, prompts } },
      signal,
    )
    return notes?.length
      ? { ...decision, messages: [...decision.messages, ...notes.map(noteMessage)] }
      : decision
  })

  ctx.on('agent/turn-stopping', async ({ agent, turn, signal }) => {
    const { session, attention } = sessions.get(agent.id) ?? {}
    if (!attention?.turn_stopping) return
    const note = await sidecar.ask<Note>('session', { hook: 'turn_stopping', session, turn }, signal)
    if (note && !signal.aborted) agent.steer(noteMessage(note))
  })

  ctx.on('llm/stream', (call, next) => {
    const { session, attention } = sessions.get(call.sessionId) ?? {}
    // Title and compaction calls have a purpose.
    const prompt = attention?.take_over && !call.purpose ? unanswered(call) : undefined
    return session && prompt
      ? takeOver(ctx, sidecar, { hook: 'take_over', session, prompt }, call, next)
      : next()
  })
}

/** The user's messages since the model last spoke. None in the middle of an ordinary turn. */
function unanswered({ messages }: ModelCall): Prompt | undefined {
  const start = messages.findLastIndex((message) => message.role === 'assistant') + 1
  const prompts = messages.slice(start).filter(isPrompt)
  const last = prompts.at(-1)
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

/** Stands in for the model, so that the turn is logged, stopped and queued like any other. */
async function* takeOver(
  ctx: Context,
  sidecar: Sidecar,
  params: object,
  { sessionId, signal }: ModelCall,
  next: () => AsyncIterable<object>,
) {
  // DSH saves the message in a later hook, which a taken turn never reaches. The cards hang on it.
  const agent = ctx.agents.get(sessionId ?? '')
  if (agent) await ctx.sessions.flush(agent.session)
  const text = await sidecar
    .request<string | null>('session', params, signal)
    .catch((error) => messageOf(error))
  signal?.throwIfAborted()
  if (text === null) return yield* next()
  yield { type: 'block-start', index: 0, blockType: 'text' }
  yield { type: 'text-delta', index: 0, text }
  yield { type: 'block-end', index: 0, block: { type: 'text', text } }
  yield { type: 'finish', reason: { kind: 'stop' } }
}
