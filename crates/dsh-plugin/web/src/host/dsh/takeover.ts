// Answering a turn in the model's place.
import type { Attachment, Prompt } from '../../generated'
import { messageOf } from '../../status'
import type { Dsh } from './adapter'
import type { Agent, Message, ModelCall } from './api'
import { isFromUser, textOf } from './messages'
import { findAgent, rowsOf, save } from './sessions'

export interface TakeOverHooks {
  takesOver(session: string): boolean
  /** Answers with the turn's reply, or with `null` to let the model answer. */
  takeOver(session: string, prompt: Prompt, signal?: AbortSignal): Promise<string | null>
  /** A turn that is being answered was stopped, and not by its session closing. */
  stopped(session: string): void
}

interface Step {
  /** The messages that enter with it. */
  entering: Message[]
  /** The chat's own model began this turn, and goes on with it. */
  isContinued: boolean
  isTaken: boolean
}

export class TakeOver {
  private readonly steps = new WeakMap<Agent, Step>()

  constructor(
    private readonly dsh: Dsh,
    private readonly hooks: TakeOverHooks,
  ) {
    dsh.around('take_over', 'llm/stream', (next, [first]) => {
      const call = first as ModelCall
      // Title and compaction calls have a purpose.
      const isOurs = dsh.attempt('take_over', () => !call.purpose && hooks.takesOver(call.sessionId ?? ''))
      return isOurs ? this.standIn(call, next as () => AsyncIterable<object>) : next()
    })
  }

  noteStep(agent: Agent, step: number, entering: Message[]): void {
    const isContinued = step > 1 && !this.hasTaken(agent)
    this.steps.set(agent, { entering, isContinued, isTaken: false })
  }

  /** Whether the latest step was answered here. */
  hasTaken(agent: Agent): boolean {
    return this.steps.get(agent)?.isTaken ?? false
  }

  /** Stands in for the model, so that the turn is logged, stopped and queued like any other. */
  private async *standIn(call: ModelCall, next: () => AsyncIterable<object>) {
    const text = await this.replyTo(call).catch(messageOf)
    call.signal?.throwIfAborted()
    if (text === null) return yield* next()
    yield { type: 'block-start', index: 0, blockType: 'text' }
    yield { type: 'text-delta', index: 0, text }
    yield { type: 'block-end', index: 0, block: { type: 'text', text } }
    yield { type: 'finish', reason: { kind: 'stop' } }
  }

  /** The turn's reply, or `null` if the model is to give it. */
  private async replyTo(call: ModelCall): Promise<string | null> {
    const { dsh, hooks } = this
    const { sessionId: session = '', signal } = call
    const agent = findAgent(dsh, session)
    const step = agent && this.steps.get(agent)
    const prompt = dsh.attempt('take_over', () => promptOf(dsh, call, step))
    // A message that was meant for candidates must not go to the chat's own model unannounced.
    dsh.require('take_over')
    if (!prompt) return null
    // DSH saves the message in a later hook, which a taken turn never reaches. The cards hang on it.
    if (agent) await save(dsh, agent.session)
    const goals = dsh.ctx.get('goals')
    const goal = agent && goals?.get(agent)
    const hasGoal = goal?.phase === 'active' && goal.activation === 'armed'
    // A goal sends its attachments ahead, as a message of the user's.
    const origin = hasGoal ? 'goal' : prompt.origin
    const onAbort = () => signal?.reason?.kind !== 'disposed' && hooks.stopped(session)
    signal?.addEventListener('abort', onAbort)
    const reply = await hooks
      .takeOver(session, { ...prompt, origin, is_planning: await isPlanning(dsh, session) }, signal)
      .catch(messageOf)
    signal?.removeEventListener('abort', onAbort)
    if (reply === null) return null
    if (step) step.isTaken = true
    // It would start turn after turn.
    if (hasGoal && agent) goals?.disarm(agent)
    return reply
  }
}

async function isPlanning(dsh: Dsh, session: string): Promise<boolean> {
  const rows = await dsh.attemptAsync('history', () => rowsOf(dsh, session))
  return rows?.findLast((row) => row.type === 'plan/mode')?.data.active ?? false
}

/** What the model is about to answer. Nothing in the middle of a turn of its own. */
function promptOf(dsh: Dsh, { messages }: ModelCall, step?: Step): Omit<Prompt, 'is_planning'> | undefined {
  // Earlier unanswered prompts were stopped by the user; they are history, not the request.
  const entering =
    step?.entering ?? messages.slice(messages.findLastIndex((it) => it.role === 'assistant') + 1)
  const opening = step && !step.isContinued ? entering[0] : undefined
  const request = entering.findLast(isFromUser) ?? opening
  if (!request) return undefined
  const place = messages.findIndex(({ id }) => id === request.id)
  return {
    id: request.id,
    text: textOf(request.content),
    origin: request.source?.kind ?? 'DSH',
    attachments: attachmentsOf(dsh, request),
    history: (place < 0 ? messages : messages.slice(0, place))
      .filter(({ role }) => role === 'user' || role === 'assistant')
      .map((message) => ({
        id: message.id ?? '',
        source: message.role === 'assistant' ? message.role : (message.source?.kind ?? ''),
        text: textOf(message.content),
        attachments: isFromUser(message) ? attachmentsOf(dsh, message) : [],
      })),
  }
}

function attachmentsOf({ ctx }: Dsh, { content }: Message): Attachment[] {
  const store = ctx.get('attachments')
  return content
    .filter(({ type }) => type !== 'text')
    .map((block) => {
      const { type, attachment } = block
      const path = attachment && store?.[type === 'image' ? 'imageHostPath' : 'fileHostPath']?.(attachment)
      return { block: block as unknown as Attachment['block'], path: path ?? null }
    })
}
