// Runs inside DSH. Sets up each agent of a run that nobody is watching, and tells dshx how that went.
import { readFileSync, realpathSync } from 'node:fs'
import * as dsh from './adapter.mjs'
import { confineCommands, hideFiles, onlyRead } from './confine.mjs'

/** @typedef {import('./host.js').Context} Context */
/** @typedef {import('./host.js').Agent} Agent */
/**
 * @typedef {object} Options
 * @property {?string} mode DSH's name for the agent's access; none in a chat, which keeps DSH's defaults
 * @property {string} root
 * @property {string} folder
 * @property {string[]} hidden
 * @property {?string} preset
 * @property {string[]} mustLoad the rows of the plugin under test
 * @property {?string} instructions
 * @property {?number} maxSteps
 * @property {Bounds} [bounds] set if DSH runs in a sandbox of dshx's
 */
/**
 * @typedef {object} Bounds
 * @property {import('./confine.mjs').Files} files
 * @property {import('./confine.mjs').Commands} commands
 * @property {boolean} network
 */

/** @param {Context} ctx */
export function apply(ctx) {
  const run = new Run(ctx, JSON.parse(readFileSync(new URL('options.json', import.meta.url), 'utf8')))
  dsh.onAgent(ctx, (agent, isSubagent) => run.setUp(agent, isSubagent))
  dsh.gateSteps(ctx, (agent) => run.mayTakeStep(agent))
  dsh.refuseQuestions(ctx, 'Nobody can answer questions in this run. Decide for yourself and go on.')
  ctx.provide('dshxUnattended', true)
}

/** @param {object} report goes to dshx as one more notification of DSH's */
function tell(report) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', method: 'dshx', params: { report } })}\n`)
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error))

class Run {
  /** @type {'new' | 'ready' | 'refused'} */
  state = 'new'
  searchesAreFiltered = () => true
  /** @type {Agent | undefined} */
  lead

  /**
   * @param {Context} ctx
   * @param {Options} options
   */
  constructor(ctx, options) {
    this.ctx = ctx
    this.options = options
    this.stepsLeft = options.maxSteps ?? Infinity
  }

  /**
   * Never throws. By the first agent every service has started, and no tool has run.
   * @param {Agent} agent
   * @param {boolean} isSubagent
   */
  async setUp(agent, isSubagent) {
    const { ctx, options } = this
    const { mode, preset } = options
    if (this.state === 'new') await this.setUpProcess()
    // A subagent inherits these from its parent.
    if (!isSubagent) {
      this.lead ??= agent
      if (preset) await this.require('preset', () => dsh.mountPreset(ctx, agent, preset))
      // The user's defaults for chats, such as full access, do not carry over.
      if (mode) await this.require('permissions', () => dsh.setPermissions(agent, mode))
    }
    let boundaryMoves = false
    if (mode === 'workspace-write') {
      await this.require('permissions', () => {
        boundaryMoves = dsh.keepWritable(ctx, agent, realpathSync.native(options.root))
      })
    }
    if (mode === 'read-only' || options.bounds) this.hideBarredTools(agent)
    if (this.state === 'new') {
      this.state = 'ready'
      tell({ kind: 'ready', boundary_moves: boundaryMoves })
    }
  }

  async setUpProcess() {
    const { ctx } = this
    const { mode, root, folder, hidden, instructions, mustLoad, bounds } = this.options
    if (instructions) await this.require('instructions', () => dsh.instruct(ctx, instructions))
    if (mode === 'read-only') {
      await this.require('read_only', () => {
        this.searchesAreFiltered = onlyRead(ctx, { root, folder, hidden })
      })
    }
    // An expert's own calls are guarded already, but DSH follows an AGENTS.md that links to a secret.
    const files =
      bounds?.files ?? (mode === 'read-only' || hidden.length > 0 ? { hidden, shown: [root] } : null)
    if (files) await this.require('files', () => hideFiles(ctx, files))
    if (!bounds) return
    await this.require('commands', () => confineCommands(ctx, bounds.commands))
    await this.require('tools', () => dsh.guardTools(ctx, (call) => this.whyBarred(call.name)))
    await this.require('variation', () => {
      const failed = mustLoad.filter((id) => !dsh.rows(ctx)[id])
      if (failed.length > 0) throw new Error(`${failed.join(', ')} did not start; it may need --allow-read`)
    })
  }

  /** @param {string} tool */
  whyBarred(tool) {
    const { mode, bounds } = this.options
    if (mode === 'read-only' && !dsh.READERS.has(tool)) return 'Only read, grep and glob are available.'
    if (bounds?.network === false && dsh.isWebTool(tool)) return 'This run has no network.'
    if (bounds && dsh.isHostTool(tool)) return 'This run cannot inspect or change DSH itself.'
    return undefined
  }

  /** @param {Agent} agent */
  mayTakeStep(agent) {
    if (!this.searchesAreFiltered()) this.refuse('read_only', 'this DSH does not send tools/post-execute')
    if (agent && agent === this.lead) this.keepMode(agent)
    return this.state === 'ready' && this.stepsLeft-- > 0
  }

  /**
   * From 0.2.2 on, DSH sets the user's defaults when it announces the agent, which may be after us.
   * @param {Agent} agent
   */
  keepMode(agent) {
    const { mode } = this.options
    const isKept = () => (dsh.modeOf(this.ctx, agent) ?? mode) === mode
    try {
      if (!mode || isKept()) return
      dsh.setPermissions(agent, mode)
      if (!isKept()) throw new Error(`this DSH does not keep the mode ${mode}`)
    } catch (error) {
      this.refuse('permissions', messageOf(error))
    }
  }

  /**
   * @param {string} part something that the run cannot do without
   * @param {() => unknown} setUp
   */
  async require(part, setUp) {
    try {
      await setUp()
    } catch (error) {
      this.refuse(part, messageOf(error))
    }
  }

  /**
   * @param {string} part
   * @param {string} reason
   */
  refuse(part, reason) {
    this.state = 'refused'
    tell({ kind: 'refused', part, reason })
  }

  /** @param {Agent} agent */
  hideBarredTools(agent) {
    try {
      dsh.offerOnly(agent, (tool) => !this.whyBarred(tool))
    } catch (error) {
      tell({ kind: 'offers_refused_tools', reason: messageOf(error) })
    }
  }
}
