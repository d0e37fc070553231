// DSH's models and presets.
import type { RouteInfo, Routes } from '../../generated'
import { type Dsh, service } from './adapter'

/** What one provider cannot tell must not hide the others. */
async function orNothing<Result>(ask: () => Promise<Result> | Result): Promise<Result | undefined> {
  try {
    return await ask()
  } catch {
    return undefined
  }
}

export async function listRoutes({ ctx }: Dsh): Promise<Routes> {
  const llm = service(ctx, 'llm')
  const providers = llm.listProviders()
  const routes: RouteInfo[] = []
  for (const provider of providers) {
    for (const model of (await orNothing(() => llm.listModels(provider.id))) ?? []) {
      const info = await orNothing(() => llm.resolveModelInfo(provider.id, model.id))
      routes.push({
        provider: provider.id,
        provider_name: provider.name,
        model: model.id,
        name: model.name,
        efforts: info?.reasoning?.efforts.map((effort) => effort.id) ?? [],
      })
    }
  }
  const selected = await orNothing(() => ctx.get('agentDefaultModel')?.currentSelection?.())
  const presets = (await orNothing(() => ctx.get('agentPresets')?.list())) ?? []
  return {
    providers: providers.map((provider) => provider.id),
    routes,
    default: selected ? `${selected.provider}/${selected.model}` : null,
    presets: presets.filter((preset) => !preset.broken).map((preset) => preset.id),
  }
}
