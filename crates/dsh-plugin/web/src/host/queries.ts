// What the sidecar asks of DSH.
import type { Delivery, Note, RouteInfo, Routes } from '../generated'
import type { Context } from './dsh'
import { noteMessage } from './messages'
import type { Sessions } from './sessions'
import type { Sidecar } from './sidecar'

async function listRoutes(ctx: Context): Promise<Routes> {
  const providers = ctx.llm.listProviders()
  const routes: RouteInfo[] = []
  for (const provider of providers) {
    for (const model of await ctx.llm.listModels(provider.id).catch(() => [])) {
      const info = await ctx.llm.resolveModelInfo(provider.id, model.id).catch(() => undefined)
      routes.push({
        provider: provider.id,
        provider_name: provider.name,
        model: model.id,
        name: model.name,
        efforts: info?.reasoning?.efforts.map((effort) => effort.id) ?? [],
      })
    }
  }
  const selected = ctx.get('agentDefaultModel')?.currentSelection()
  const presets = (await ctx.get('agentPresets')?.list()) ?? []
  return {
    providers: providers.map((provider) => provider.id),
    routes,
    default: selected ? `${selected.provider}/${selected.model}` : null,
    presets: presets.filter((preset) => !preset.broken).map((preset) => preset.id),
  }
}

export function answerQueries(ctx: Context, { handlers }: Sidecar, sessions: Sessions): void {
  type About = { session: string }
  handlers.routes = () => listRoutes(ctx)
  handlers['session.describe'] = ({ session }: About) => sessions.describe(session)
  handlers['session.history'] = async ({ session }: About) => {
    const log = await sessions.read(session)
    return log.events
  }
  handlers['session.tools'] = async ({ session }: About) =>
    ctx.tools.schemas(await sessions.agent(session)).map(({ name, description }) => ({ name, description }))
  handlers['session.send'] = async ({
    session,
    note,
    delivery,
  }: About & { note: Note; delivery: Delivery }) => {
    const agent = await sessions.agent(session)
    if (delivery !== 'append') return agent[delivery](noteMessage(note))
    // A user message before the first system message makes the log unreadable.
    if (!agent.session.snapshotEvents().some((row) => row.type === 'system/message')) {
      return agent.inject(noteMessage(note))
    }
    await agent.whenIdle()
    agent.session.append('user/message', noteMessage(note), { surfaceOp: 'append' })
    await ctx.sessions.flush(agent.session)
  }
}
