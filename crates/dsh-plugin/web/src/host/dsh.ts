// The part of DSH 0.2.1's host API that the shim uses. DSH ships no declarations for it.
import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'

export type Dispose = () => void

export interface Block {
  type: string
  text?: string
}

export interface Message {
  id: string
  role: string
  content: Block[]
  source?: { kind: string; form?: string; summary?: string; dshx?: unknown }
}

export interface Row {
  type: string
  data: { provider?: string; label?: string }
}

export interface Header {
  id: string
  createdAt: number
  cwd?: string
  parentSession?: string
  origin?: 'subagent'
  delegationDepth?: number
}

export interface Session {
  header: Header
  snapshotEvents(): Row[]
  append(type: string, data: object, options?: object): void
}

export interface Agent {
  id: string
  ctx: Context
  session: Session
  followup(message: Message): void
  steer(message: Message): void
  inject(message: Message): void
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
  value?: { exitCode?: unknown } | null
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

interface Events {
  'agent/created': (event: { agent: Agent }) => Promise<void>
  'agent/disposed': (event: { agent: Agent }) => void
  'agent/pre-step': Around<[Turn & { step: number }], { kind: string; messages?: Message[] }>
  'agent/turn-stopping': (event: Turn) => Promise<void>
  'session/event': (session: Session, row: Row) => void
  'tools/pre-execute': Around<[Execution], { kind: string; reason?: string }>
  'tools/post-execute': Around<[Execution, ExecutionResult], { additionalContexts?: Message[] }>
  'system-prompt/assemble': Around<[unknown, { agent?: Agent }], { tools: { name: string }[] }>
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

/** Services that some profiles lack. */
interface OptionalServices {
  profileContext: { name: string; home: string }
  agentDefaultModel: { currentSelection(): { provider: string; model: string } }
  agentPresets: {
    list(): Promise<{ id: string; broken?: unknown }[]>
    composedPreset(scope: Context): string | undefined
    mount(scope: Context, preset?: string): Promise<unknown>
  }
  sessionController: { resolveAgent(id: string): Promise<unknown> }
  sessionQuery: { readSession(id: string): Promise<{ session: Header; events: Row[] }> }
  workingDirectory: { set(agent: Agent, path: string): Promise<string> }
}

export interface Context {
  on<Name extends keyof Events>(name: Name, listener: Events[Name]): Dispose
  effect(start: () => () => unknown): void
  inject(services: string[], apply: (ctx: Context) => void): void
  get<Name extends keyof OptionalServices>(name: Name): OptionalServices[Name] | undefined
  provide(name: string, service: object): void
  agents: {
    get(id: string): Agent | undefined
    list(): Agent[]
    create(options: AgentOptions & { sessionId: string; meta: object }): Promise<AgentHandle>
    resume(options: AgentOptions & { resumeSessionId: string }): Promise<AgentHandle>
  }
  sessions: { flush(session: Session): Promise<boolean> }
  tools: {
    register(tool: object): Dispose
    guard(refuse: (call: Execution) => string | undefined): Dispose
    presentAs(mode: 'native'): Dispose
    schemas(agent: Agent): { name: string; description: string }[]
  }
  commands: { register(command: object): Dispose }
  systemPrompt: {
    section(section: {
      name: string
      order: number
      interpolate: false
      text: (context: { agent?: Agent }) => string
    }): Dispose
  }
  llm: {
    listProviders(): { id: string; name: string }[]
    listModels(provider: string): Promise<{ id: string; name: string }[]>
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: { id: string }[] } }>
  }
  connection: {
    requestRejection(request: IncomingMessage): number | undefined
    fetch: {
      register(route: {
        path: string
        methods: string[]
        requestBody: 'buffered'
        fetch(request: Request): Promise<Response>
      }): void
    }
  }
  webServer: {
    registerUpgrade(route: { path: string; handler(request: IncomingMessage, socket: Duplex): void }): Dispose
  }
}
