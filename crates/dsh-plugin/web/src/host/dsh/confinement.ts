// What holds a child and its subagents. Unlike the rest of the shim it fails closed: a throw
// while setting up refuses the agent, and a throw in a guard denies the call and ends the run.
import type { ChildRun } from '../../generated'
import { messageOf } from '../../status'
import { Reach, realPath } from '../reach'
import { type Dsh, service } from './adapter'
import type { Agent, Context, Dispose, Execution } from './api'
import { launchThrough, proveLauncher } from './commands'
import { FILE_TOOLS, FileTools } from './files'

/** Any other tool, such as an MCP server's, works in DSH's process or beside it, out of our hands. */
const SANDBOXED_TOOLS = [
  ...FILE_TOOLS,
  ...['bash', 'run_code', 'workflow', 'working_directory', 'job_kill', 'job_list', 'job_output'],
  ...['open', 'send', 'read', 'signal', 'list', 'close'].map((verb) => `terminal_${verb}`),
  ...['subagent', 'subagent_fork', 'list_subagent_models', 'list_agents', 'wait_agent'],
  ...['send_message', 'interrupt_agent'],
  ...['skill', 'todo_write', 'create_goal', 'get_goal', 'update_goal', 'structured_output'],
]
const NETWORK_TOOLS = ['web_fetch', 'web_search']

export class Confinement {
  /** Why the run must not count. */
  breach?: Error
  hasEnded = false
  /** The child and its subagents. */
  readonly agents = new Map<string, Agent>()
  private readonly reach: Reach
  private readonly restrictions = new Map<Context, Dispose | undefined>()

  constructor(
    private readonly dsh: Dsh,
    private readonly run: ChildRun,
    private readonly launcher: () => Promise<string[]>,
  ) {
    this.reach = new Reach(run.paths, run.elsewhere)
  }

  get mode(): string {
    return this.run.write ? 'workspace-write' : 'read-only'
  }

  /** Confines the child or one of its subagents, before its first turn. */
  hold(scope: Context, agent: Agent): void {
    const { run } = this
    const files = new FileTools(scope, agent, run.cwd, this.reach)
    const tools = service(scope, 'tools')
    tools.guard((call) => this.refusal(scope, agent, files, call))
    files.watch()
    this.agents.set(agent.id, agent)
    if (run.sandbox) launchThrough(scope, agent.id, { words: this.launcher, confines: run.sandbox.confines })
    // Where the write boundary follows the working directory.
    if (run.write)
      service(scope, 'sandboxPolicy').registerWritableRoot?.(agent.session, realPath(run.cwd) ?? run.cwd)
    if (!this.allowed()) return
    if (run.allow) tools.presentAs?.('native')
    this.restrict(scope)
    // `restrict` misses the tools that are registered on the agent itself, such as Web's `subagent`.
    scope.on('system-prompt/assemble', async (_assembly, _context, next) => {
      const assembly = await next()
      if (!assembly.tools) return assembly
      return { ...assembly, tools: assembly.tools.filter((tool) => this.allows(tool.name)) }
    })
  }

  /** Throws unless DSH really holds the child as it was asked to. */
  async prove(agent: Agent): Promise<void> {
    this.requireMode(agent.ctx, agent)
    if (this.run.sandbox) await proveLauncher(agent, this.run.cwd)
  }

  allows(tool: string): boolean {
    return this.run.tools.some(({ name }) => name === tool) || (this.allowed()?.includes(tool) ?? true)
  }

  /** Replaces the list of tools, also in the middle of a turn. */
  allow(tools: string[]): void {
    this.run.allow = tools
    for (const scope of this.restrictions.keys()) this.restrict(scope)
  }

  /** Stops the child and its subagents. They can call no tool from now on. */
  end(): void {
    this.hasEnded = true
    for (const agent of this.agents.values()) {
      try {
        agent.cancel({ kind: 'parent' })
      } catch {
        // It is gone already, or ends when it is disposed.
      }
    }
  }

  private allowed(): string[] | undefined {
    const { allow, sandbox } = this.run
    if (allow || !sandbox?.confines) return allow ?? undefined
    return sandbox.network ? [...SANDBOXED_TOOLS, ...NETWORK_TOOLS] : SANDBOXED_TOOLS
  }

  /** Only hides tools from the model. The guard is what refuses them. */
  private restrict(scope: Context): void {
    if (!this.dsh.has('tool_hiding')) return
    const tools = service(scope, 'tools')
    // DSH throws on a name that the agent does not inherit, and has no way to ask for those.
    const isInherited = (name: string) => {
      try {
        tools.restrict({ allow: [name] })()
        return true
      } catch {
        return false
      }
    }
    this.restrictions.get(scope)?.()
    const allow = this.allowed()?.filter(isInherited) ?? []
    this.restrictions.set(
      scope,
      this.dsh.attempt('tool_hiding', () => tools.restrict({ allow })),
    )
  }

  private refusal(scope: Context, agent: Agent, files: FileTools, call: Execution): string | undefined {
    if (this.hasEnded) return 'This run has ended.'
    try {
      if (!this.allows(call.name)) return `${call.name} is not allowed in this session`
      this.requireMode(scope, agent)
      return files.refusal(call)
    } catch (error) {
      this.breach ??= new Error(`dshx could not confine it: ${messageOf(error)}`)
      queueMicrotask(() => this.end())
      return this.breach.message
    }
  }

  /** With full access, DSH would not ask any sandbox. */
  private requireMode(scope: Context, { session }: Agent): void {
    const { mode } = service(scope, 'sandboxPolicy').resolve({ session })
    if (mode !== this.mode) throw new Error(`DSH gives it the sandbox mode ${mode}, not ${this.mode}`)
  }
}
