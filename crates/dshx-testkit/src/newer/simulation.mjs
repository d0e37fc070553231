// Runs inside DSH, and makes it look to other plugins as later releases do. DSH's own code still
// sees what it was written for.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { resolve } from 'node:path'

/** Whether the code that asks is a plugin from outside DSH. Cordis's proxies only pass the question on. */
function askedByPlugin() {
  const frames = new Error().stack.split('\n').slice(1)
  const caller = frames.find(
    (frame) => /:\d+:\d+/.test(frame) && !/simulation\.mjs|@deepseek-ai\/cordis\/|node:/.test(frame),
  )
  return caller !== undefined && !/@deepseek-ai\/|\/snapshot\//.test(caller)
}

/** Gives plugins `replace(original)` in place of a member. Returns the undoing. */
function disguise(object, name, replace) {
  let owner = object
  while (owner && !Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner)
  if (!owner) throw new Error(`this DSH has no ${name} to change`)
  const original = Object.getOwnPropertyDescriptor(owner, name)
  Object.defineProperty(owner, name, {
    configurable: true,
    get() {
      const value = original.get ? original.get.call(this) : original.value
      return askedByPlugin() ? replace(value) : value
    },
  })
  return () => Object.defineProperty(owner, name, original)
}

function breakMember(object, name, how) {
  const throwing = () => {
    throw new Error(`${name} is simulated to throw`)
  }
  return disguise(object, name, () => (how === 'throwing' ? throwing : undefined))
}

/** Calls `change` with a service itself, not its proxy, before any plugin that injects it starts. */
function onService(ctx, name, change) {
  const changed = new WeakSet()
  const visit = (service) => {
    const raw = service?.[Symbol.for('cordis.original')] ?? service
    if (!raw || changed.has(raw)) return
    changed.add(raw)
    change(raw)
  }
  ctx.on('internal/service', (provided, service) => provided === name && visit(service), { global: true })
  visit(ctx.get(name, false))
}

function onMember(ctx, path, how) {
  const [service, name] = path.split('.')
  onService(ctx, service, (object) => breakMember(object, name, how))
}

function changeCreation(ctx, change) {
  onService(ctx, 'agents', (service) => {
    const prototype = Object.getPrototypeOf(service)
    const { create } = prototype
    prototype.create = function (options) {
      return create.call(this, change(options))
    }
  })
}

const CHANGES = {
  assembly_without_tools(ctx) {
    const hideTools = async (assembly, _context, next) => {
      const { tools } = assembly
      delete assembly.tools
      return { ...(await next()), tools }
    }
    ctx.on('system-prompt/assemble', hideTools, { prepend: true, global: true })
  },

  no_present_as: (ctx) => onMember(ctx, 'tools.presentAs', 'missing'),

  branches_without_parent(ctx) {
    changeCreation(ctx, (options) => {
      const { parentSession: _, ...meta } = options.meta ?? {}
      return meta.isSeeded && !meta.origin ? { ...options, meta } : options
    })
  },

  no_parent_agent(ctx) {
    changeCreation(ctx, (options) => (askedByPlugin() ? { ...options, parentAgent: undefined } : options))
  },

  task_as_agent_message(ctx) {
    ctx.on('agent/created', ({ agent }) => {
      const { origin, parentSession } = agent.session.header
      const descriptor = agent.session.snapshotEvents().findLast((row) => row.type === 'subagent/descriptor')
      if (origin !== 'subagent' || descriptor?.data.provider === 'dshx') return
      const relayed = (message) => ({
        ...message,
        source: { kind: 'agent-message', form: 'relay', senderSessionId: parentSession },
        content: [{ type: 'text', text: 'Agent lead sent a message: ' }, ...message.content],
      })
      // Added last, so every plugin's listener sees its result.
      agent.ctx.on('agent/pre-step', async (_step, next) => {
        const decision = await next()
        const messages = decision.messages?.map((it) => (it.source?.kind === 'user' ? relayed(it) : it))
        return messages ? { ...decision, messages } : decision
      })
    })
  },

  side_chats(ctx) {
    const markSide = ({ agent }) => {
      const parentSession = /^side-of-(.+)/.exec(agent.id)?.[1]
      if (parentSession)
        disguise(agent.session, 'header', (header) => ({ ...header, origin: 'side', parentSession }))
    }
    ctx.on('agent/created', markSide, { prepend: true })
  },

  // The wrapper's patch adds these rows.
  attended_tools() {},

  moving_write_boundary(ctx) {
    const roots = new WeakMap()
    onService(ctx, 'sandboxPolicy', (service) => {
      const prototype = Object.getPrototypeOf(service)
      const { resolve: original } = prototype
      prototype.registerWritableRoot = (session, root) => {
        roots.set(session, root)
        return () => roots.delete(session)
      }
      prototype.resolve = function (request = {}) {
        const policy = original.call(this, request)
        const { session } = request
        if (!session) return policy
        return { ...policy, workspaceRoot: roots.get(session) ?? ctx.get('workingDirectory').get(session) }
      }
    })
  },

  no_schemas(ctx) {
    onService(ctx, 'tools', (service) => {
      const prototype = Object.getPrototypeOf(service)
      prototype.getAll = prototype.schemas
      breakMember(service, 'schemas', 'missing')
    })
  },

  no_request_rejection: (ctx) => onMember(ctx, 'connection.requestRejection', 'missing'),

  apply_patch(ctx) {
    const tool = {
      name: 'apply_patch',
      description: 'Applies a patch.',
      parameters: { type: 'object', properties: { input: { type: 'string' } } },
      async execute({ input }, { agent }) {
        const [, path, line] = /Add File: (.*)\n\+(.*\n)/.exec(input)
        fs.writeFileSync(resolve(ctx.get('workingDirectory').get(agent.session), path), line)
        return {}
      },
      output: { schema: {}, render: () => [{ type: 'text', text: 'Applied.' }] },
    }
    ctx.inject(['tools'], (scope) => void scope.tools.register(tool))
  },

  version(_ctx, version) {
    const { readFileSync } = fs
    fs.readFileSync = (path, ...rest) => {
      const isManifest = /dsh-app-boot[\\/]package\.json$/.test(String(path))
      return isManifest && askedByPlugin() ? JSON.stringify({ version }) : readFileSync(path, ...rest)
    }
    syncBuiltinESMExports()
  },

  missing: (ctx, path) => onMember(ctx, path, 'missing'),
  throwing: (ctx, path) => onMember(ctx, path, 'throwing'),
}

export function apply(ctx, { changes }) {
  for (const { kind, value } of changes) CHANGES[kind](ctx, value)
  ctx.provide('dshxSimulation', { breakMember })
}
