// Child sessions that the sidecar runs inside DSH: candidates, experts and advisors.
import type { ChildRun, ToolOutput } from '../generated'
import type { Agent, AgentHandle, Context, Execution } from './dsh'
import { message } from './messages'
import { toolDefinition } from './offer'
import type { Sessions } from './sessions'
import type { Sidecar } from './sidecar'
import { readsOutside } from './workspace'

export function serveChildren(ctx: Context, sidecar: Sidecar, sessions: Sessions): void {
  const running = new Map<string, ChildRun>()

  async function open(run: ChildRun): Promise<AgentHandle> {
    const parent = await sessions.agent(run.parent)
    const presets = ctx.get('agentPresets')
    const preset = presets && (run.preset ?? presets.composedPreset(parent.ctx))
    const { id, label, provider, model, effort } = run
    const options = {
      parentAgent: parent,
      agentOptions: { provider, model, ...(effort && { reasoningEffort: effort }) },
      async setup(scope: Context, { session }: Agent) {
        await presets?.mount(scope, preset)
        if (!run.resume)
          session.append('subagent/descriptor', { version: 3, mode: 'one-shot', provider: 'dshx', label })
        session.append('sandbox/mode', {
          mode: run.write ? 'workspace-write' : 'read-only',
          source: 'delegation',
        })
        session.append('approval/policy', { policy: 'never', source: 'delegation' })
        equip(scope, run)
      },
    }
    if (run.resume) return ctx.agents.resume({ ...options, resumeSessionId: id })
    const meta = {
      cwd: run.cwd,
      parentSession: parent.id,
      origin: 'subagent',
      delegationDepth: (parent.session.header.delegationDepth ?? 0) + 1,
      ...(preset && { agentPreset: preset }),
    }
    const handle = await ctx.agents.create({ ...options, sessionId: id, meta })
    const childCreatedAt = handle.agent.session.header.createdAt
    parent.session.append('subagent/catalog', {
      version: 0,
      childId: id,
      childCreatedAt,
      mode: 'one-shot',
      label,
    })
    return handle
  }

  function equip(scope: Context, run: ChildRun): void {
    const { role } = run
    if (role)
      scope.systemPrompt.section({ name: 'dshx:role', order: 700, interpolate: false, text: () => role })
    for (const tool of run.tools) {
      const execute = (args: unknown, { callId }: Execution) =>
        sidecar.request<ToolOutput>('child.tool', {
          child: run.id,
          call: { id: callId, name: tool.name, arguments: args },
        })
      scope.tools.register(toolDefinition(tool, execute))
    }
    if (!run.write) scope.tools.guard((call) => readsOutside(call, run.cwd, run.folder))
    if (!run.allow) return
    // Read at each use, since the list can shrink mid-run. `tools.restrict` would leave `subagent` offered.
    const allows = (name: string) => run.allow?.includes(name) || run.tools.some((tool) => tool.name === name)
    scope.tools.presentAs('native')
    scope.tools.guard(({ name }) => (allows(name) ? undefined : `${name} is not allowed in this session`))
    scope.on('system-prompt/assemble', async (_assembly, _context, next) => {
      const assembly = await next()
      return { ...assembly, tools: assembly.tools.filter((tool) => allows(tool.name)) }
    })
  }

  ctx.on('session/event', ({ header }, row) => {
    if (running.has(header.id)) sidecar.notify('child.event', { session: header.id, row })
  })

  sidecar.handlers['child.allow'] = ({ child, allow }: { child: string; allow: string[] }) => {
    const run = running.get(child)
    if (run) run.allow = allow
  }

  // `signal` also aborts when the sidecar dies, so no child spends unattended.
  sidecar.handlers['child.run'] = async (run: ChildRun, signal) => {
    running.set(run.id, run)
    let handle: AgentHandle | undefined
    try {
      handle = await open(run)
      const { agent } = handle
      if (run.folder !== run.cwd) await ctx.get('workingDirectory')?.set(agent, run.folder)
      if (signal.aborted) return
      signal.addEventListener('abort', () => agent.cancel({ kind: 'parent' }))
      agent.followup(message(run.prompt, { kind: 'user' }))
      await agent.whenIdle()
      await ctx.sessions.flush(agent.session)
    } finally {
      // Ends its background jobs too, before anything reads its folder.
      await handle?.dispose()
      running.delete(run.id)
    }
  }
}
