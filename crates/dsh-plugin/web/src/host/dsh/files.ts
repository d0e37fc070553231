// DSH's file tools, held to a child's reach. DSH's own sandbox confines only their writing.
import { createHash } from 'node:crypto'
import { basename, dirname, isAbsolute } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { type Reach, realPath } from '../reach'
import { service } from './adapter'
import type { Agent, Context, Execution, ExecutionResult, Message } from './api'

type Arguments = Record<string, unknown>

const PATCHED_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gm

/** The paths in a patch. One that names none has a form that we do not know. */
function patchedFiles(args: unknown): unknown[] {
  const text = typeof args === 'string' ? args : Object.values(args as Arguments).join('\n')
  const paths = [...text.matchAll(PATCHED_FILE)].map(([, path]) => path?.trim())
  return paths.length > 0 ? paths : [undefined]
}

/** For each tool, the paths that a call reads and writes. Anything but a string is refused. */
const USES: Record<string, (args: Arguments) => { reads?: unknown[]; writes?: unknown[] }> = {
  read: (args) => ({ reads: [args.file_path] }),
  read_image: (args) => ({ reads: [args.file_path] }),
  grep: (args) => ({ reads: [args.path ?? '.'] }),
  glob: (args) => ({ reads: [args.path ?? '.'] }),
  write: (args) => ({ writes: [args.file_path] }),
  edit: (args) => ({ writes: [args.file_path] }),
  apply_patch: (args) => ({ writes: patchedFiles(args) }),
}

export const FILE_TOOLS = Object.keys(USES)

const isSearch = ({ name }: Execution) => name === 'grep' || name === 'glob'
const PATHS_PER_BREATH = 500

/** One agent's file tools. */
export class FileTools {
  /** The files in which DSH put this agent's long output. */
  private readonly spills = new Set<string | undefined>()
  private readonly filteredCalls = new Set<string>()

  constructor(
    private readonly scope: Context,
    private readonly agent: Agent,
    private readonly root: string,
    private readonly reach: Reach,
  ) {}

  /** The reason to deny a call. It is the same for a missing path, so it tells nothing of the outside. */
  refusal(call: Execution): string | undefined {
    if (!Object.hasOwn(USES, call.name)) return undefined
    const { reads = [], writes = [] } = USES[call.name]?.((call.arguments ?? {}) as Arguments) ?? {}
    const folder = this.folder()
    for (const path of [...reads, ...writes]) {
      if (typeof path !== 'string') return `${call.name} needs the path of a file.`
      const right = this.isOwnOutput(path) ? 'read' : this.reach.rightTo(folder, path)
      if (right === 'none') return `${path} does not exist within the workspace, or is private.`
      if (right === 'read' && writes.includes(path)) return `${path} cannot be changed in this session.`
    }
    return undefined
  }

  /** Adds the listeners for what a guard cannot see. A throw in them fails the call or the run. */
  watch(): void {
    // Before DSH renders the result, or saves a long one to a file.
    this.scope.on('tools/execute', async (call, next) => {
      const result = await next()
      return isSearch(call) && !result.isError ? this.filterSearch(call, result) : result
    })
    this.scope.on('tools/post-execute', async (call, result, next) => {
      if (isSearch(call) && !result.isError && !this.filteredCalls.delete(call.callId))
        return { kind: 'block', feedback: [{ type: 'text', text: `${call.name} cannot be confined here.` }] }
      for (const path of [result.value?.stdout?.spillPath, result.value?.stderr?.spillPath])
        if (path) this.spills.add(realPath(path))
      return next()
    })
    // DSH reads AGENTS.md itself, and follows a link.
    this.scope.on(
      'agent/pre-step',
      async (_step, next) => {
        const decision = await next()
        const messages = decision.messages?.filter((message) => !this.quotesHiddenFile(message))
        return messages ? { ...decision, messages } : decision
      },
      { prepend: true },
    )
  }

  private folder(): string {
    return service(this.scope, 'workingDirectory').get(this.agent.session)
  }

  private async filterSearch(call: Execution, result: ExecutionResult): Promise<ExecutionResult> {
    const { matches, paths } = result.value ?? {}
    const found = matches?.map((match) => match.path) ?? paths
    if (!found) throw new Error(`${call.name} cannot be confined here.`)
    const folder = this.folder()
    const readable = new Set<string>()
    for (const [index, path] of [...new Set(found)].entries()) {
      if (this.isOwnOutput(path) || this.reach.rightTo(folder, path) !== 'none') readable.add(path)
      if (index % PATHS_PER_BREATH === 0) await breathe()
    }
    this.filteredCalls.add(call.callId)
    const kept = matches
      ? { matches: matches.filter((match) => readable.has(match.path)) }
      : { paths: found.filter((path) => readable.has(path)) }
    // DSH makes the text anew from the value. Should it not, the text is empty and not the old one.
    return { isError: false, content: [], value: { ...result.value, ...kept } }
  }

  private quotesHiddenFile({ source }: Message): boolean {
    if (source?.kind !== 'agent-instructions') return false
    return source.changes?.some(({ path }) => this.reach.hides(this.root, path)) ?? false
  }

  private isOwnOutput(path: string): boolean {
    const real = isAbsolute(path) && realPath(path)
    if (!real) return false
    const digest = createHash('sha256').update(this.agent.id).digest('hex')
    return this.spills.has(real) || basename(dirname(real)) === `session-${digest.slice(0, 12)}`
  }
}
