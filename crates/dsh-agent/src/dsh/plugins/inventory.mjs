// Runs inside DSH. Writes down what this profile offers, without a model request, and exits.
// What this DSH cannot tell is left out, and the run then finds out for itself.
import { readFileSync, writeFileSync } from 'node:fs'
import * as dsh from './adapter.mjs'

/** @typedef {import('./host.js').Context} Context */
/** @typedef {{ keyNames: Record<string, string> }} Options */

export const inject = ['loader']

/** @param {Context} ctx */
export function apply(ctx) {
  dsh.onReady(ctx, async () => {
    writeFileSync(new URL('inventory.json', import.meta.url), JSON.stringify(await inventory(ctx)))
    process.exit(0)
  })
}

/**
 * @template T
 * @param {() => T | Promise<T>} ask
 */
async function ifKnown(ask) {
  try {
    return await ask()
  } catch {
    return undefined
  }
}

/** @param {Context} ctx */
async function inventory(ctx) {
  /** @type {Options} */
  const { keyNames } = JSON.parse(readFileSync(new URL('options.json', import.meta.url), 'utf8'))
  const describeAll = () => Promise.all(dsh.providers(ctx).map((id) => describe(ctx, id, keyNames[id])))
  return {
    default_route: await ifKnown(() => dsh.defaultRoute(ctx)),
    providers: await ifKnown(describeAll),
    presets: await ifKnown(() => dsh.presets(ctx)),
    sandbox: await ifKnown(async () => ({ program: await dsh.sandboxProgram(ctx) })),
    bundles: await ifKnown(() => dsh.startedBundles(ctx)),
    rows: await ifKnown(() => dsh.rows(ctx)),
  }
}

/**
 * @param {Context} ctx
 * @param {string} id
 * @param {string | undefined} keyName
 */
async function describe(ctx, id, keyName) {
  const listed = (await ifKnown(() => dsh.models(ctx, id))) ?? []
  const models = listed.map(async (model) => ({
    id: model,
    efforts: (await ifKnown(() => dsh.efforts(ctx, id, model))) ?? [],
  }))
  const lacksKey = keyName && (await ifKnown(() => dsh.hasKey(ctx, keyName))) === false
  return { id, models: await Promise.all(models), missing_key: lacksKey ? keyName : undefined }
}
