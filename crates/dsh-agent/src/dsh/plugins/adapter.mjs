// All that the plugins in this folder touch of DSH. It tests for members, never for versions, and
// throws an error that names the member where one is missing.

/** @typedef {import('./host.js').Context} Context */
/** @typedef {import('./host.js').Agent} Agent */
/** @typedef {import('./host.js').Services} Services */
/** @typedef {import('./host.js').ToolCall} ToolCall */

const ACTIVE = 2

/** The tools that only read, each with the argument that says where. */
export const READERS = new Map([
  ['read', 'file_path'],
  ['grep', 'path'],
  ['glob', 'path'],
])

/** @param {string} tool */
export const isWebTool = (tool) => tool.startsWith('web_')

/**
 * These show DSH's settings, keys included, or load code into it.
 * @param {string} tool
 */
export const isHostTool = (tool) => tool.startsWith('cordis_') || tool.startsWith('plugin_')

/** @param {string} tool */
export const isSearch = (tool) => tool === 'grep' || tool === 'glob'

/**
 * The service, if it has that method.
 * @template {keyof Services} Name
 * @param {Context} ctx
 * @param {Name} name
 * @param {keyof Services[Name] & string} method
 */
function having(ctx, name, method) {
  const service = ctx.get(name)
  return typeof service?.[method] === 'function' ? service : undefined
}

/**
 * @template {keyof Services} Name
 * @param {Context} ctx
 * @param {Name} name
 * @param {keyof Services[Name] & string} method
 */
function need(ctx, name, method) {
  const service = having(ctx, name, method)
  if (!service) throw new Error(`this DSH has no ${name}.${method}`)
  return service
}

/**
 * Replaces a method in the class that defines it, so that a preset's own copy of the service is covered.
 * @template {object} Service
 * @template {keyof Service} Method
 * @param {Service} service
 * @param {Method} method
 * @param {(original: Service[Method]) => Service[Method]} replace
 */
function override(service, method, replace) {
  let owner = service
  while (!Object.hasOwn(owner, method)) owner = Object.getPrototypeOf(owner)
  Object.defineProperty(owner, method, { value: replace(owner[method]), configurable: true, writable: true })
}

// Agents

/**
 * @param {Context} ctx
 * @param {(agent: Agent, isSubagent: boolean) => Promise<void>} listener
 */
export function onAgent(ctx, listener) {
  ctx.on('agent/created', ({ agent }) => listener(agent, agent?.session?.header?.origin === 'subagent'))
}

/**
 * @param {Context} ctx
 * @param {(agent: Agent) => boolean} mayGoOn asked before each model request
 */
export function gateSteps(ctx, mayGoOn) {
  ctx.on('agent/pre-step', (step, next) => (mayGoOn(step?.agent) ? next() : { kind: 'reject' }))
}

/**
 * @param {Context} ctx
 * @param {string} answer
 */
export function refuseQuestions(ctx, answer) {
  const refuse = () => {
    throw new Error(answer)
  }
  ctx.on('user-questions/request', refuse, { prepend: true })
}

/**
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {string} preset
 */
export async function mountPreset(ctx, agent, preset) {
  await need(ctx, 'agentPresets', 'mount').mount(agent.ctx, preset)
}

/**
 * @param {Agent} agent
 * @param {string} mode
 */
export function setPermissions({ session }, mode) {
  session.append('sandbox/mode', { mode })
  session.append('approval/policy', { policy: 'never' })
}

/**
 * The mode that DSH holds the agent to, if it tells.
 * @param {Context} ctx
 * @param {Agent} agent
 */
export function modeOf(ctx, { session }) {
  return having(ctx, 'sandboxPolicy', 'resolve')?.resolve({ session }).mode
}

/**
 * Lets the agent write in all of `root`. Returns whether this DSH moves that boundary with the
 * working directory; an earlier one keeps it where the session began.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {string} root
 */
export function keepWritable(ctx, agent, root) {
  const policy = having(ctx, 'sandboxPolicy', 'registerWritableRoot')
  policy?.registerWritableRoot(agent.session, root)
  return policy !== undefined
}

/**
 * @param {Context} ctx
 * @param {string} text
 */
export function instruct(ctx, text) {
  const section = { name: 'dshx:instructions', order: 700, interpolate: false, text }
  need(ctx, 'systemPrompt', 'section').section(section)
}

// Tools

/**
 * @param {Context} ctx
 * @param {(call: ToolCall) => string | undefined} refusal asked before every call of every agent
 */
export function guardTools(ctx, refusal) {
  need(ctx, 'tools', 'guard').guard(refusal)
}

/**
 * Keeps tools out of the agent's requests. A model can still call them, so this replaces no guard.
 * @param {Agent} agent
 * @param {(tool: string) => boolean} isOffered
 */
export function offerOnly(agent, isOffered) {
  // Up to 0.2.1 this also reaches the tools registered on the agent itself, which `restrict` does not.
  agent.ctx.on('system-prompt/assemble', async (_prompt, _context, next) => {
    const prompt = await next()
    if (!Array.isArray(prompt?.tools)) return prompt
    return { ...prompt, tools: prompt.tools.filter((tool) => isOffered(tool?.name ?? '')) }
  })
  const listed =
    having(agent.ctx, 'tools', 'getAll')?.getAll(agent) ?? need(agent.ctx, 'tools', 'schemas').schemas(agent)
  const tools = need(agent.ctx, 'tools', 'restrict')
  const unwanted = listed.map((tool) => tool.name).filter((name) => !isOffered(name))
  const errors = unwanted.flatMap((name) => {
    try {
      tools.restrict({ deny: [name] })
      return []
    } catch (error) {
      // It refuses the name of a tool that the agent does not inherit.
      return [error]
    }
  })
  if (errors.length > 0 && errors.length === unwanted.length) throw errors[0]
}

/**
 * Drops from what `grep` and `glob` found the files for which `isShown` does not hold.
 * @param {Context} ctx
 * @param {(path: string) => boolean} isShown takes a path as the tool gives it
 * @param {() => void} onSearch called for each result that passes through here
 */
export function filterSearches(ctx, isShown, onSearch) {
  /** @param {import('./host.js').Found} found */
  const filtered = (found) => {
    if (found.matches) return { ...found, matches: found.matches.filter((match) => isShown(match.path)) }
    if (found.paths) return { ...found, paths: found.paths.filter(isShown) }
    throw new Error('this DSH gives its results in a form that dshx does not know')
  }
  /** @param {import('./host.js').Found} found */
  const count = (found) => (found.matches ?? found.paths)?.length
  ctx.on(
    'tools/post-execute',
    (call, result, next) => {
      if (!isSearch(call.name)) return next()
      onSearch()
      if (result.isError) return next()
      // If this throws, DSH gives the model the error in place of the result.
      const value = filtered(result.value)
      return count(value) === count(result.value) ? next() : { kind: 'accept', value }
    },
    { prepend: true },
  )
}

// Files and processes

/**
 * Every file tool, and the reading of instructions and skills, first resolves its path.
 * @param {Context} ctx
 * @param {(real: string) => string | undefined} refusal
 */
export function guardFiles(ctx, refusal) {
  const files = need(ctx, 'fs', 'processPath')
  override(
    need(ctx, 'fs', 'resolve'),
    'resolve',
    (resolve) =>
      /** @this {Services['fs']} */
      async function (...args) {
        const target = await resolve.apply(this, args)
        const reason = refusal(files.processPath(target))
        // With this code, DSH skips such a file of instructions, and does not fail the turn.
        if (reason) throw Object.assign(new Error(reason), { code: 'FS_NOT_FOUND' })
        return target
      },
  )
}

/**
 * Starts every process of DSH's behind `prefix`, in place of DSH's own sandbox. That covers more
 * than its sandbox does: also the ripgrep of its search tools, and the git that it runs in the tree.
 * @param {Context} ctx
 * @param {string[]} prefix
 * @param {string[]} withheld the variables that those processes do not get
 */
export function wrapProcesses(ctx, prefix, withheld) {
  /** @param {string[]} argv */
  const wrapped = (argv) => (prefix.every((word, at) => argv[at] === word) ? argv : [...prefix, ...argv])
  const unset = Object.fromEntries(withheld.map((name) => [name, undefined]))
  /** @param {import('./host.js').Spawn} spawn */
  const confined = (spawn) =>
    /** @type {import('./host.js').Spawn} */
    function (spec, ...rest) {
      return spawn.call(this, { ...spec, argv: wrapped(spec.argv), env: { ...spec.env, ...unset } }, ...rest)
    }
  override(need(ctx, 'subprocess', 'spawn'), 'spawn', confined)
  const terminals = having(ctx, 'subprocess', 'spawnTerminal')
  if (terminals) override(terminals, 'spawnTerminal', confined)
  override(need(ctx, 'sandbox', 'confine'), 'confine', () => async (argv) => ({
    argv: wrapped(argv),
    enforcement: 'full',
    denialSignatures: ['read-only file system', 'operation not permitted'],
    // Without any, a command that prints what bubblewrap would is not taken for a broken sandbox.
    runnerFailureRules: [],
  }))
}

// What a profile offers

/**
 * @param {Context} ctx
 * @param {() => void} listener called once every plugin has loaded, or DSH has said why it did not
 */
export function onReady(ctx, listener) {
  void need(ctx, 'loader', 'await')
    .await()
    .then(() => {
      try {
        need(ctx, 'appReady', 'onReady').onReady(listener)
      } catch {
        listener()
      }
    }, listener)
}

/** @param {Context} ctx */
export function defaultRoute(ctx) {
  const selection = need(ctx, 'agentDefaultModel', 'currentSelection').currentSelection()
  const { provider, model, reasoningEffort } = selection
  return `${provider}/${model}${reasoningEffort ? `@${reasoningEffort}` : ''}`
}

/** @param {Context} ctx */
export function providers(ctx) {
  return need(ctx, 'llm', 'listProviders')
    .listProviders()
    .map((provider) => provider.id)
}

/**
 * @param {Context} ctx
 * @param {string} provider
 */
export async function models(ctx, provider) {
  return (await need(ctx, 'llm', 'listModels').listModels(provider)).map((model) => model.id)
}

/**
 * @param {Context} ctx
 * @param {string} provider
 * @param {string} model
 */
export async function efforts(ctx, provider, model) {
  const info = await need(ctx, 'llm', 'resolveModelInfo').resolveModelInfo(provider, model)
  return info?.reasoning?.efforts.map((effort) => effort.id) ?? []
}

/**
 * @param {Context} ctx
 * @param {string} name
 */
export async function hasKey(ctx, name) {
  return Boolean(await need(ctx, 'credentials', 'resolve').resolve(name))
}

/** @param {Context} ctx */
export async function presets(ctx) {
  const listed = await need(ctx, 'agentPresets', 'list').list()
  return listed.filter((preset) => !preset.broken).map((preset) => preset.id)
}

/**
 * The program of DSH's own sandbox, or `null` if none works here.
 * @param {Context} ctx
 */
export async function sandboxProgram(ctx) {
  const policy = { mode: 'workspace-write', workspaceRoot: process.cwd() }
  const confining = need(ctx, 'sandbox', 'confine').confine(['true'], policy)
  return (await confining.catch(() => undefined))?.argv[0] ?? null
}

/** @param {Context} ctx */
export function startedBundles(ctx) {
  return ctx.get('profileContext')?.startedBundles
}

/**
 * Whether each row is as it should be: active, or switched off.
 * @param {Context} ctx
 */
export function rows(ctx) {
  const entries = [...need(ctx, 'loader', 'entries').entries()]
  return Object.fromEntries(
    entries.map((row) => [row.options.id, Boolean(row.disabled) || row.fiber?.state === ACTIVE]),
  )
}
