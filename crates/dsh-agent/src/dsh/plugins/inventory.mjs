// Runs inside DSH. Writes down what this profile offers, without a model request, and exits.
import { readFileSync, writeFileSync } from 'node:fs'

/** @typedef {import('./host.js').Context} Context */
/** @typedef {{ keyNames: Record<string, string> }} Options */

export const inject = ['agentDefaultModel', 'appReady', 'credentials', 'llm', 'loader', 'sandbox']

const ACTIVE = 2

/** @param {Context} ctx */
export function apply(ctx) {
  // By then DSH has also printed why any plugin failed to load.
  ctx.appReady.onReady(async () => {
    writeFileSync(new URL('inventory.json', import.meta.url), JSON.stringify(await inventory(ctx)))
    process.exit(0)
  })
}

/** @param {Context} ctx */
async function inventory(ctx) {
  /** @type {Options} */
  const { keyNames } = JSON.parse(readFileSync(new URL('options.json', import.meta.url), 'utf8'))
  const { provider, model, reasoningEffort } = ctx.agentDefaultModel.currentSelection()
  const policy = { mode: 'workspace-write', workspaceRoot: process.cwd() }
  const confined = await ctx.sandbox.confine(['true'], policy).catch(() => undefined)
  const presets = (await ctx.get('agentPresets')?.list()) ?? []
  const rows = [...ctx.loader.entries()]
  return {
    default_route: `${provider}/${model}${reasoningEffort ? `@${reasoningEffort}` : ''}`,
    providers: await Promise.all(ctx.llm.listProviders().map(({ id }) => describe(ctx, id, keyNames[id]))),
    presets: presets.filter((preset) => !preset.broken).map((preset) => preset.id),
    sandbox: confined?.argv[0],
    bundles: ctx.get('profileContext').startedBundles,
    rows: Object.fromEntries(
      rows.map((row) => [row.options.id, row.disabled || row.fiber?.state === ACTIVE]),
    ),
  }
}

/**
 * @param {Context} ctx
 * @param {string} id
 * @param {string | undefined} keyName
 */
async function describe({ credentials, llm }, id, keyName) {
  const listed = await llm.listModels(id).catch(() => [])
  const models = listed.map(async (model) => {
    const info = await llm.resolveModelInfo(id, model.id).catch(() => undefined)
    return { id: model.id, efforts: info?.reasoning?.efforts.map((effort) => effort.id) ?? [] }
  })
  const lacksKey = keyName && !(await credentials.resolve(keyName).catch(() => undefined))
  return { id, models: await Promise.all(models), missing_key: lacksKey ? keyName : undefined }
}
