// The tools, slash commands and system-prompt text that the sidecar offers.
import type { Command, Offer, Tool, ToolOutput } from '../generated'
import { messageOf } from '../status'
import type { Agent, Context, Dispose, Execution } from './dsh'
import type { Sessions } from './sessions'
import type { Sidecar } from './sidecar'

export function toolDefinition(
  tool: Tool,
  run: (args: unknown, call: Execution) => Promise<ToolOutput>,
): object {
  return {
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    isConcurrencySafe: () => tool.parallel,
    execute: run,
    output: {
      schema: {},
      render: (_: unknown, output: ToolOutput) => [{ type: 'text', text: output.text }],
      presentationMeta: (_: unknown, output: ToolOutput) => output.meta,
    },
  }
}

/** Replaces a set of registrations. The old ones go first, since DSH refuses a name twice. */
function registry<Item>(register: (item: Item) => Dispose): (items: Item[]) => void {
  let disposers: Dispose[] = []
  let current = '[]'
  return (items) => {
    if (JSON.stringify(items) === current) return
    current = JSON.stringify(items)
    for (const dispose of disposers) dispose()
    disposers = items.flatMap((item) => {
      try {
        return [register(item)]
      } catch (error) {
        console.error(`dshx: ${messageOf(error)}. Is a plugin that dshx replaces still installed?`)
        return []
      }
    })
  }
}

export function forwardOffer(ctx: Context, sidecar: Sidecar, sessions: Sessions): void {
  let offer: Offer = { tools: [], commands: [] }

  const setTools = registry((tool: Tool) =>
    ctx.tools.register(
      toolDefinition(tool, async (args, { agent, callId, signal }) => {
        const session = await sessions.describe(agent?.id ?? '')
        const call = { id: callId, name: tool.name, arguments: args }
        return sidecar.request('session', { hook: 'tool', session, call }, signal)
      }),
    ),
  )

  let setCommands: ((commands: Command[]) => void) | undefined
  ctx.inject(['commands'], (scope) => {
    setCommands = registry(({ name, description, hint }: Command) =>
      scope.commands.register({
        name,
        description,
        ...(hint && { input: { hint } }),
        async handler({ agent, rawInput, signal }: { agent: Agent; rawInput: string; signal: AbortSignal }) {
          try {
            const params = {
              hook: 'command',
              session: await sessions.describe(agent.id),
              name,
              input: rawInput,
            }
            return { kind: 'success', text: await sidecar.request('session', params, signal) }
          } catch (error) {
            return { kind: 'error', text: messageOf(error) }
          }
        },
      }),
    )
    setCommands(offer.commands)
  })

  const setOffer = (next: Offer) => {
    offer = next
    setTools(offer.tools)
    setCommands?.(offer.commands)
  }
  sidecar.handlers.offer = setOffer
  sidecar.watchers.add(() => sidecar.status.kind === 'active' || setOffer({ tools: [], commands: [] }))

  const isHidden = (agent: Agent | undefined, name: string) =>
    agent && sessions.isOurs(agent.id)
      ? offer.tools.some((tool) => tool.name === name)
      : sessions.get(agent?.id)?.attention?.hidden_tools.includes(name)
  ctx.tools.guard((call) =>
    isHidden(call.agent, call.name) ? `${call.name} is not available here` : undefined,
  )
  ctx.on('system-prompt/assemble', async (_, { agent }, next) => {
    const assembly = await next()
    return { ...assembly, tools: assembly.tools.filter((tool) => !isHidden(agent, tool.name)) }
  })

  ctx.systemPrompt.section({
    name: 'dshx:policy',
    order: 700,
    interpolate: false,
    text: ({ agent }) => sessions.get(agent?.id)?.attention?.prompt ?? '',
  })
}
