// Runs inside DSH. Sets up each agent of a run that nobody is watching.
import { readFileSync, realpathSync } from 'node:fs'
import { isAbsolute, relative, resolve, sep } from 'node:path'

/** @typedef {import('./host.js').Context} Context */
/** @typedef {{ sandbox: string, preset: ?string, instructions: ?string, maxSteps: ?number }} Options */

export const inject = ['systemPrompt', 'tools', 'workingDirectory']

/** The tools of a read-only agent, each with the argument that says where it reads. */
const READERS = new Map([
  ['read', 'file_path'],
  ['grep', 'path'],
  ['glob', 'path'],
])

/** @param {Context} ctx */
export function apply(ctx) {
  /** @type {Options} */
  const options = JSON.parse(readFileSync(new URL('options.json', import.meta.url), 'utf8'))

  ctx.on('agent/created', async ({ agent }) => {
    // A subagent inherits all this from its parent.
    if (agent.session.header.origin === 'subagent') return
    if (options.preset) await ctx.get('agentPresets')?.mount(agent.ctx, options.preset)
    // The user's defaults for chats, such as full access, do not carry over.
    agent.session.append('sandbox/mode', { mode: options.sandbox })
    agent.session.append('approval/policy', { policy: 'never' })
    if (options.sandbox === 'read-only') onlyRead(ctx, agent)
  })

  ctx.on('user-questions/request', refuseQuestion, { prepend: true })

  if (options.instructions) {
    ctx.systemPrompt.section({
      name: 'dshx:instructions',
      order: 700,
      interpolate: false,
      text: options.instructions,
    })
  }

  let stepsLeft = options.maxSteps ?? Infinity
  ctx.on('agent/pre-step', (_, next) => (stepsLeft-- > 0 ? next() : { kind: 'reject' }))

  ctx.provide('dshxUnattended', true)
}

/** @returns {never} */
function refuseQuestion() {
  throw new Error('Nobody can answer questions in this run. Decide for yourself and go on.')
}

/**
 * @param {Context} ctx
 * @param {import('./host.js').Agent} agent
 */
function onlyRead(ctx, { ctx: scope, session }) {
  const root = realpathSync(session.header.cwd)
  scope.on('system-prompt/assemble', async (_prompt, _context, next) => {
    const prompt = await next()
    return { ...prompt, tools: prompt.tools.filter((tool) => READERS.has(tool.name)) }
  })
  scope.tools.guard((call) => {
    const argument = READERS.get(call.name)
    if (!argument) return 'Only read, grep and glob are available.'
    const path = String(call.arguments?.[argument] ?? '.')
    // One answer for both cases, so that it tells nothing about what lies outside.
    if (!isWithin(root, ctx.workingDirectory.get(session), path))
      return `${path} does not exist within the workspace.`
    return undefined
  })
}

/**
 * @param {string} root
 * @param {string} folder
 * @param {string} path
 */
function isWithin(root, folder, path) {
  // After a link, `..` means one place to Node's `resolve` and another to the system.
  const readings = [resolve(folder, path), isAbsolute(path) ? path : folder + sep + path]
  try {
    return readings.every((reading) => {
      const inside = relative(root, realpathSync.native(reading))
      return inside.split(sep)[0] !== '..' && !isAbsolute(inside)
    })
  } catch {
    return false
  }
}
