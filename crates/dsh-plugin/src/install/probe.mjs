// Patched into a profile by `dshx doctor --profile`: reports on the plugin, then ends DSH.
import { writeFileSync } from 'node:fs'

export const inject = ['loader']

/**
 * @param {{
 *   on(event: string, hook: () => Promise<never>): void,
 *   loader: { await(): Promise<void> },
 *   get(service: string): { report(): Promise<unknown> } | undefined,
 * }} ctx
 * @param {{ report: string }} config
 */
export function apply(ctx, { report }) {
  // The headless profile starts its task at once. It must not reach a model.
  ctx.on('agent/pre-step', () => new Promise(() => {}))
  ctx.loader.await().then(async () => {
    const plugin = (await ctx.get('dshx')?.report()) ?? null
    const needs_web_fix = Boolean(ctx.get('webServer')) && !ctx.get('workspaceController')
    writeFileSync(report, JSON.stringify({ plugin, needs_web_fix }))
    process.exit(0)
  })
}
