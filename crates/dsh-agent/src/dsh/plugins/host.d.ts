// The part of DSH's plugin context that `adapter.mjs` uses. Any service or member may be missing.

export interface Session {
  header: { origin?: string }
  append(type: string, data: object): void
}

export interface Agent {
  ctx: Context
  session: Session
}

export interface ToolCall {
  name: string
  arguments?: Record<string, unknown>
}

export interface Prompt {
  tools?: { name: string }[]
}

/** The result of `grep` or of `glob`. */
export interface Found {
  matches?: { path: string }[]
  paths?: string[]
}

export interface Entry {
  options: { id: string }
  disabled: boolean
  fiber?: { state: number }
}

export type Spawn = (
  this: unknown,
  spec: { argv: string[]; env?: Record<string, string | undefined> },
  ...rest: unknown[]
) => unknown

export interface Services {
  agentDefaultModel: { currentSelection(): { provider: string; model: string; reasoningEffort?: string } }
  agentPresets: {
    list(): Promise<{ id: string; broken?: string }[]>
    mount(scope: Context, id: string): Promise<unknown>
  }
  appReady: { onReady(listener: () => void): void }
  credentials: { resolve(name: string): Promise<unknown> }
  fs: { resolve(...args: unknown[]): Promise<unknown>; processPath(target: unknown): string }
  llm: {
    listProviders(): { id: string }[]
    listModels(provider: string): Promise<{ id: string }[]>
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: { id: string }[] } }>
  }
  loader: { await(): Promise<void>; entries(): Iterable<Entry> }
  profileContext: { startedBundles?: string[] }
  sandbox: {
    confine(argv: string[], policy: { mode: string; workspaceRoot: string }): Promise<{ argv: string[] }>
  }
  sandboxPolicy: {
    registerWritableRoot(session: Session, root: string): void
    resolve(request: { session: Session }): { mode: string }
  }
  subprocess: { spawn: Spawn; spawnTerminal: Spawn }
  systemPrompt: {
    section(section: { name: string; order: number; interpolate: boolean; text: string }): void
  }
  tools: {
    guard(refuse: (call: ToolCall) => string | undefined): void
    restrict(filter: { deny: string[] }): void
    getAll(agent: Agent): { name: string }[]
    schemas(agent: Agent): { name: string }[]
  }
}

export interface Context {
  on(event: 'agent/created', listener: (event: { agent: Agent }) => Promise<void>): void
  on(event: 'agent/pre-step', listener: (step: { agent: Agent }, next: () => unknown) => unknown): void
  on(event: 'user-questions/request', listener: () => never, options: { prepend: true }): void
  on(
    event: 'system-prompt/assemble',
    listener: (prompt: unknown, context: unknown, next: () => Promise<Prompt>) => Promise<Prompt>,
  ): void
  on(
    event: 'tools/post-execute',
    listener: (call: ToolCall, result: { isError: boolean; value: Found }, next: () => unknown) => unknown,
    options: { prepend: true },
  ): void
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  provide(name: string, value: unknown): void
}
