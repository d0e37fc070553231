// Tools, slash commands and system-prompt text, as DSH takes them.
import type { Ability, Command, Offer, Tool, ToolOutput } from '../../generated'
import { messageOf } from '../../status'
import { type Dsh, service } from './adapter'
import type { Agent, Dispose, Execution } from './api'
import { findAgent } from './sessions'

export interface ToolUse {
  name: string
  arguments: unknown
}

export function toolUse({ name, arguments: args }: Execution): ToolUse {
  return { name, arguments: args ?? null }
}

export function toolDefinition(tool: Tool, run: (call: Execution) => Promise<ToolOutput>): object {
  return {
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    isConcurrencySafe: () => tool.parallel,
    execute: (_: unknown, call: Execution) => run(call),
    output: {
      schema: {},
      render: (_: unknown, output: ToolOutput) => [{ type: 'text', text: output.text }],
      presentationMeta: (_: unknown, output: ToolOutput) => output.meta,
    },
  }
}

/** What answers for the things on offer. */
export interface Provider {
  tool(session: string, call: ToolUse, signal: AbortSignal): Promise<ToolOutput>
  command(session: string, name: string, input: string, signal: AbortSignal): Promise<string>
  hides(session: string, tool: string): boolean
  prompt(session: string): string
}

/** A set of registrations that can be replaced as a whole. */
class Registered<Item extends { name: string }> {
  private register?: (item: Item) => Dispose
  private items: Item[] = []
  private readonly disposers = new Map<string, Dispose>()

  constructor(
    private readonly dsh: Dsh,
    private readonly ability: Ability,
  ) {}

  get names(): string[] {
    return [...this.disposers.keys()]
  }

  /** For each new instance of the service. The registrations went with the old one. */
  attach(register: (item: Item) => Dispose): void {
    this.register = register
    this.disposers.clear()
    this.renew()
  }

  set(items: Item[]): void {
    if (JSON.stringify(items) === JSON.stringify(this.items)) return
    this.items = items
    this.renew()
  }

  /** The old ones go first, since DSH refuses a name twice. */
  private renew(): void {
    const { dsh, ability, register, items, disposers } = this
    try {
      for (const dispose of disposers.values()) dispose()
    } catch (error) {
      dsh.lose(ability, error)
    }
    disposers.clear()
    if (!register || !dsh.has(ability)) return
    const refusals: string[] = []
    for (const item of items) {
      try {
        disposers.set(item.name, register(item))
      } catch (error) {
        refusals.push(messageOf(error))
      }
    }
    for (const refusal of refusals) {
      if (/already|duplicate/i.test(refusal))
        console.error(`dshx: ${refusal}. Is a plugin that dshx replaces still installed?`)
      else dsh.lose(ability, refusal)
    }
  }
}

export class Offered {
  private readonly tools: Registered<Tool>
  private readonly commands: Registered<Command>
  private readonly hidden = new Map<string, { names: string; lift?: Dispose }>()

  constructor(
    private readonly dsh: Dsh,
    private readonly provider: Provider,
  ) {
    this.tools = new Registered(dsh, 'tools')
    this.commands = new Registered(dsh, 'commands')
    dsh.withServices('tools', ['tools'], (scope) => {
      const tools = service(scope, 'tools')
      // First, so that no tool of ours is ever there without it.
      tools.guard((call) => this.refusal(call))
      const run = (call: Execution) => provider.tool(call.agent?.id ?? '', toolUse(call), call.signal)
      this.tools.attach((tool) => tools.register(toolDefinition(tool, run)))
    })
    dsh.withServices('commands', ['commands'], (scope) => {
      const commands = service(scope, 'commands')
      this.commands.attach((command) => commands.register(this.commandDefinition(command)))
    })
    dsh.withServices('prompt', ['systemPrompt'], (scope) => {
      service(scope, 'systemPrompt').section({
        name: 'dshx:policy',
        order: 700,
        interpolate: false,
        text: (context) =>
          dsh.attempt('prompt', () => context.agent && provider.prompt(context.agent.id)) ?? '',
      })
    })
    // A restriction belongs to its agent, and would outlast the plugin.
    dsh.whileLoaded(() => () => {
      for (const { lift } of this.hidden.values()) dsh.attempt('tool_hiding', () => lift?.())
    })
  }

  get toolNames(): string[] {
    return this.tools.names
  }

  set({ tools, commands }: Offer): void {
    this.tools.set(tools)
    this.commands.set(commands)
    for (const session of this.hidden.keys()) this.hideFrom(session)
  }

  /** Asks again which of our tools a session's model is not to see. */
  hideFrom(session: string): void {
    this.dsh.attempt('tool_hiding', () => {
      const deny = this.toolNames.filter((name) => this.provider.hides(session, name))
      const before = this.hidden.get(session)
      const agent = findAgent(this.dsh, session)
      if (!agent || before?.names === deny.join()) return
      before?.lift?.()
      const lift = deny.length > 0 ? service(agent.ctx, 'tools').restrict({ deny }) : undefined
      this.hidden.set(session, { names: deny.join(), lift })
    })
  }

  forget(session: string): void {
    this.hidden.delete(session)
  }

  private refusal(call: Execution): string | undefined {
    return this.dsh.attempt('tools', () => {
      const { agent, name } = call
      const isHidden = agent && this.toolNames.includes(name) && this.provider.hides(agent.id, name)
      return isHidden ? `${name} is not available here` : undefined
    })
  }

  private commandDefinition({ name, description, hint }: Command): object {
    return {
      name,
      description,
      ...(hint && { input: { hint } }),
      handler: async (use: { agent: Agent; rawInput: string; signal: AbortSignal }) => {
        try {
          const text = await this.provider.command(use.agent.id, name, use.rawInput, use.signal)
          return { kind: 'success', text }
        } catch (error) {
          return { kind: 'error', text: messageOf(error) }
        }
      },
    }
  }
}
