// Runs inside DSH. Loads the plugin anew for each fault that the test writes to a file, with that
// one member of DSH broken, and tells how the plugin was doing when it is unloaded.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'

export const inject = ['dshxSimulation', 'loader']

export function apply(ctx, { plugin, folder }) {
  let agent
  ctx.on('agent/created', (event) => {
    agent ??= event.agent
  })
  let said = []
  const { error } = console
  console.error = (line, ...rest) => (/^dshx/.test(line) ? said.push(line) : error(line, ...rest))

  function breakMember({ member, how }) {
    const path = member.split('.')
    const name = path.pop()
    const [first, ...others] = path
    const service = { agent, session: agent?.session }[first] ?? ctx.get(first)
    const owner = others.reduce(
      (object, key) => object[key],
      service?.[Symbol.for('cordis.original')] ?? service,
    )
    return ctx.dshxSimulation.breakMember(owner, name, how)
  }

  async function serve() {
    await ctx.loader.await()
    const shim = await import(plugin)
    let unload = async () => {}
    for (let turn = 0; ; turn++) {
      while (!existsSync(`${folder}/${turn}.fault`)) await delay(5, undefined, { ref: false })
      const fault = JSON.parse(readFileSync(`${folder}/${turn}.fault`, 'utf8'))
      await unload()
      const before = said
      said = []
      const mend = fault ? breakMember(fault) : () => {}
      const fiber = await ctx.plugin(shim)
      await ctx.get('dshx').report()
      unload = async () => {
        await ctx.get('dshx').report()
        await fiber.dispose()
        mend()
      }
      writeFileSync(`${folder}/said`, JSON.stringify(before))
      renameSync(`${folder}/said`, `${folder}/${turn}.ready`)
    }
  }
  serve().catch((failure) => {
    error(failure)
    process.exit(1)
  })
}
