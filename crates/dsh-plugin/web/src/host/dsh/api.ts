// The part of DSH's host API that the shim uses. DSH ships no declarations for it.
// An optional member is one that some releases lack.
import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'

export type Dispose = () => void

export interface Block {
  type: string
  text?: string
  /** Of an image or a file. */
  attachment?: object
}

export interface Message {
  id: string
  role: string
  content: Block[]
  source?: {
    kind: string
    form?: string
    summary?: string
    senderSessionId?: string
    changes?: { path: string }[]
  }
}

export interface Row {
  type: string
  data: { id?: string; provider?: string; label?: string; active?: boolean }
}

export interface Header {
  id: string
  createdAt: number
  cwd?: string
  parentSession?: string
  origin?: string
  isSeeded?: boolean
  delegationDepth?: number
}

export interface Session {
  header: Header
  snapshotEvents?(): Row[]
  append(type: string, data: object, options?: object): void
}

export interface Agent {
  id: string
  ctx: Context
  session: Session
  followup(message: Message): void
  steer(message: Message): void
  cancel(reason: { kind: 'parent' }): void
  whenIdle(): Promise<void>
}

export interface Execution {
  callId: string
  name: string
  arguments: unknown
  agent?: Agent
  signal: AbortSignal
}

export interface ExecutionResult {
  isError: boolean
  content: Block[]
  value?: {
    matches?: { path: string }[]
    paths?: string[]
    stdout?: { spillPath?: string }
    stderr?: { spillPath?: string }
  } | null
}

export interface SandboxPolicy {
  mode: string
  sessionId?: string
}

export interface ModelCall {
  purpose?: string
  sessionId?: string
  messages: Message[]
  signal?: AbortSignal
}

interface Turn {
  agent: Agent
  turn: number
  signal: AbortSignal
}

type Around<Args extends unknown[], Result> = (
  ...args: [...Args, next: () => Promise<Result>]
) => Promise<Result>

export interface Events {
  'agent/created': (event: { agent: Agent }) => Promise<void>
  'agent/disposed': (event: { agent: Agent }) => void
  'agent/pre-step': Around<[Turn & { step: number }], { kind: string; messages?: Message[] }>
  'agent/turn-stopping': (event: Turn) => Promise<void>
  'session/event': (session: Session, row: Row) => void
  'tools/pre-execute': Around<[Execution], { kind: string; reason?: string }>
  'tools/execute': Around<[Execution], ExecutionResult>
  'tools/post-execute': Around<[Execution, ExecutionResult], { kind: string; feedback?: Block[] }>
  'system-prompt/assemble': Around<[unknown, { agent?: Agent }], { tools?: { name: string }[] }>
  'llm/stream': (call: ModelCall, next: () => AsyncIterable<object>) => AsyncIterable<object>
}

interface AgentOptions {
  parentAgent: Agent
  agentOptions: { provider: string; model: string; reasoningEffort?: string }
  setup(scope: Context, agent: Agent): Promise<void>
}

export interface AgentHandle {
  agent: Agent
  dispose(): Promise<void>
}

export interface Peer {
  principal: { kind: string }
}

interface Admission {
  rejection?: number
  peer?: Peer
}

/** Later releases admit the request first, and pass on who sent it. */
type UpgradeHandler = (request: IncomingMessage, socket: Duplex, head: Buffer, peer?: Peer) => unknown

export interface Services {
  agentDefaultModel: { currentSelection?(): { provider: string; model: string } }
  agentPresets: {
    list(): Promise<{ id: string; broken?: unknown }[]>
    composedPreset(scope: Context): string | undefined
    mount(scope: Context, preset?: string): Promise<unknown>
  }
  agents: {
    get(id: string): Agent | undefined
    list(): Agent[]
    create(options: AgentOptions & { sessionId: string; meta: object }): Promise<AgentHandle>
    resume(options: AgentOptions & { resumeSessionId: string }): Promise<AgentHandle>
  }
  attachments: {
    fileHostPath?(attachment: object): string | undefined
    imageHostPath?(attachment: object): string | undefined
  }
  commands: { register(command: object): Dispose }
  connection: {
    admit(request: IncomingMessage): Admission | Promise<Admission>
    fetch: {
      register(route: {
        path: string
        methods: string[]
        requestBody: 'buffered'
        fetch(request: Request): Promise<Response>
      }): void
    }
  }
  goals: {
    get(agent: Agent): { phase: string; activation: string } | undefined
    disarm(agent: Agent): unknown
  }
  llm: {
    listProviders(): { id: string; name: string }[]
    listModels(provider: string): Promise<{ id: string; name: string }[]>
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: { id: string }[] } }>
  }
  loader: { await(): Promise<void> }
  profileContext: { home: string }
  sandbox: { confine(argv: string[], policy: SandboxPolicy, ...rest: unknown[]): Promise<{ argv: string[] }> }
  sandboxPolicy: {
    resolve(request: { session: Session }): SandboxPolicy
    registerWritableRoot?(session: Session, root: string): Dispose
  }
  sessionController: { resolveAgent(id: string): Promise<unknown> }
  sessionQuery: { readSession(id: string): Promise<{ session: Header; events: Row[] }> }
  sessions: { flush?(session: Session): Promise<boolean> }
  shell: {
    resolve(request: { command: string; workdir: string; sandboxPolicy: SandboxPolicy }): object
    execute(spec: object): Promise<{ result(): Promise<{ exitCode: number | null }> }>
  }
  systemPrompt: {
    section(section: {
      name: string
      order: number
      interpolate: false
      text: (context: { agent?: Agent }) => string
    }): Dispose
  }
  tools: {
    register(tool: object): Dispose
    guard(refuse: (call: Execution) => string | undefined): Dispose
    restrict(filter: { allow: string[] } | { deny: string[] }): Dispose
    presentAs?(mode: 'native'): Dispose
    schemas?(agent: Agent): { name: string; description: string }[]
    getAll?(agent: Agent): { name: string; description: string }[]
  }
  webServer: {
    registerUpgrade(route: { path: string; handler: UpgradeHandler }): Dispose
  }
  workingDirectory: { get(session: Session): string; set(agent: Agent, path: string): Promise<string> }
}

export interface Context {
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: true }): Dispose
  effect(start: () => () => unknown): void
  inject(services: (keyof Services)[], apply: (ctx: Context) => void): void
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  provide(name: string, service: object): void
}
