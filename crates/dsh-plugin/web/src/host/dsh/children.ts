// Child sessions that dshx runs inside DSH: candidates, experts and advisors.
import type { ChildEnd, ChildRun, ToolOutput } from '../../generated'
import { messageOf } from '../../status'
import { type Dsh, service } from './adapter'
import type { Agent, AgentHandle, Block, Context } from './api'
import { Confinement } from './confinement'
import { message } from './messages'
import { type ToolUse, toolDefinition, toolUse } from './offer'
import { listTools, onClosed, onRow, openAgent, parentOf, save } from './sessions'

/** Tools that need the user. Nobody attends a child, so withholding them is no news. */
const ATTENDED_TOOL = /^(ask_user_question|exit_plan_mode|present|schedule_.*|web_fetch|web_search)$/

export interface ChildListener {
  row(child: string, row: object): void
  tool(child: string, call: ToolUse): Promise<ToolOutput>
  /** The words that put one command of the child, or of its subagents, in its sandbox. */
  launcher(child: string): Promise<string[]>
}

interface Running {
  run: ChildRun
  confinement: Confinement
  withheld: string[]
}

export class Children {
  private readonly running = new Map<string, Running>()

  constructor(
    private readonly dsh: Dsh,
    private readonly listener: ChildListener,
  ) {
    onRow(dsh, 'children', (id, row) => this.running.has(id) && listener.row(id, row))
    // DSH does not end a child with its parent.
    onClosed(dsh, 'children', (id) => {
      for (const { run, confinement } of this.running.values()) if (run.parent === id) confinement.end()
    })
  }

  isRunning(id: string): boolean {
    return this.running.has(id)
  }

  allow(id: string, tools: string[]): void {
    this.running.get(id)?.confinement.allow(tools)
  }

  /** Runs one turn. It rejects, before any model request, if the child cannot be confined. */
  async run(run: ChildRun, signal: AbortSignal): Promise<ChildEnd> {
    const { dsh } = this
    dsh.require('children')
    if (run.sandbox) dsh.require('sandbox')
    const confinement = new Confinement(dsh, run, () => this.listener.launcher(run.id))
    const running: Running = { run, confinement, withheld: [] }
    const stopInheriting = holdSubagents(dsh.ctx, confinement)
    this.running.set(run.id, running)
    signal.addEventListener('abort', () => confinement.end())
    let handle: AgentHandle | undefined
    try {
      handle = await this.open(running)
      const { agent } = handle
      await confinement.prove(agent).catch((error) => {
        throw new Error(`dshx could not confine it: ${messageOf(error)}`)
      })
      await enterFolder(agent, run)
      if (!confinement.hasEnded) {
        agent.followup(message(run.prompt, { kind: 'user' }, run.attachments as unknown as Block[]))
        await agent.whenIdle()
        await save(dsh, agent.session)
      }
      if (confinement.breach) throw confinement.breach
      return { withheld_tools: running.withheld }
    } finally {
      confinement.end()
      try {
        // Ends its background jobs too, before anything reads its folder.
        await handle?.dispose()
      } finally {
        stopInheriting()
        this.running.delete(run.id)
      }
    }
  }

  private async open(running: Running): Promise<AgentHandle> {
    const { id, label, provider, model, effort, ...run } = running.run
    const { ctx } = this.dsh
    const parent = await openAgent(this.dsh, run.parent)
    const presets = ctx.get('agentPresets')
    const preset = presets && (run.preset ?? presets.composedPreset(parent.ctx))
    const options = {
      parentAgent: parent,
      agentOptions: { provider, model, ...(effort && { reasoningEffort: effort }) },
      setup: async (scope: Context, agent: Agent) => {
        await presets?.mount(scope, preset)
        this.equip(scope, agent, running)
      },
    }
    if (run.resume) return service(ctx, 'agents').resume({ ...options, resumeSessionId: id })
    const meta = {
      cwd: run.cwd,
      parentSession: parent.id,
      origin: 'subagent',
      delegationDepth: (parent.session.header.delegationDepth ?? 0) + 1,
      ...(preset && { agentPreset: preset }),
    }
    const handle = await service(ctx, 'agents').create({ ...options, sessionId: id, meta })
    try {
      const childCreatedAt = handle.agent.session.header.createdAt
      const entry = { version: 0, childId: id, childCreatedAt, mode: 'one-shot', label }
      parent.session.append('subagent/catalog', entry)
      return handle
    } catch (error) {
      await handle.dispose()
      throw error
    }
  }

  private equip(scope: Context, agent: Agent, running: Running): void {
    const { run, confinement } = running
    const { session } = agent
    const { label, role } = run
    if (!run.resume)
      session.append('subagent/descriptor', { version: 3, mode: 'one-shot', provider: 'dshx', label })
    session.append('sandbox/mode', { mode: confinement.mode, source: 'delegation' })
    session.append('approval/policy', { policy: 'never', source: 'delegation' })
    if (role) {
      const section = { name: 'dshx:role', order: 700, interpolate: false as const, text: () => role }
      service(scope, 'systemPrompt').section(section)
    }
    for (const tool of run.tools) {
      const definition = toolDefinition(tool, (call) => this.listener.tool(run.id, toolUse(call)))
      service(scope, 'tools').register(definition)
    }
    if (run.sandbox?.confines && !run.allow) {
      const offered = this.dsh.attempt('tool_list', () => listTools(agent)) ?? []
      const names = offered.map(({ name }) => name)
      running.withheld = names.filter((name) => !confinement.allows(name) && !ATTENDED_TOOL.test(name))
    }
    confinement.hold(scope, agent)
  }
}

/** A subagent that cannot be confined is not created: the throw reaches the child that asked for it. */
function holdSubagents(ctx: Context, confinement: Confinement): () => void {
  const isBelow = (event: { agent?: Partial<Agent> }) => {
    const header = event?.agent?.session?.header
    return header !== undefined && confinement.agents.has(parentOf(header) ?? '')
  }
  return ctx.on('agent/created', async (event) => {
    if (isBelow(event)) confinement.hold(event.agent.ctx, event.agent)
  })
}

async function enterFolder(agent: Agent, { cwd, folder, write }: ChildRun): Promise<void> {
  // Commands on Windows can then write only below the working directory, whatever is registered.
  const boundaryMoves = service(agent.ctx, 'sandboxPolicy').registerWritableRoot !== undefined
  if (folder === cwd || (write && boundaryMoves && process.platform === 'win32')) return
  await service(agent.ctx, 'workingDirectory').set(agent, folder)
}
