// The part of DSH's plugin context that the two plugins in this folder use.

export interface Session {
  header: { cwd: string; origin?: string }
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
  tools: { name: string }[]
}

export interface Entry {
  options: { id: string }
  disabled: boolean
  fiber?: { state: number }
}

export interface Context {
  on(event: 'agent/created', listener: (event: { agent: Agent }) => Promise<void>): void
  on(event: 'agent/pre-step', listener: (event: unknown, next: () => unknown) => unknown): void
  on(event: 'user-questions/request', listener: () => never, options: { prepend: true }): void
  on(
    event: 'system-prompt/assemble',
    listener: (prompt: unknown, context: unknown, next: () => Promise<Prompt>) => Promise<Prompt>,
  ): void
  get(name: 'agentPresets'):
    | {
        list(): Promise<{ id: string; broken?: string }[]>
        mount(scope: Context, id: string): Promise<unknown>
      }
    | undefined
  get(name: 'profileContext'): { startedBundles: string[] }
  provide(name: string, value: unknown): void
  agentDefaultModel: { currentSelection(): { provider: string; model: string; reasoningEffort?: string } }
  appReady: { onReady(listener: () => void): void }
  credentials: { resolve(name: string): Promise<unknown> }
  llm: {
    listProviders(): { id: string }[]
    listModels(provider: string): Promise<{ id: string }[]>
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: { id: string }[] } }>
  }
  loader: { entries(): Iterable<Entry> }
  sandbox: {
    confine(argv: string[], policy: { mode: string; workspaceRoot: string }): Promise<{ argv: string[] }>
  }
  systemPrompt: { section(section: { name: string; order: number; interpolate: false; text: string }): void }
  tools: { guard(refuse: (call: ToolCall) => string | undefined): void }
  workingDirectory: { get(session: Session): string }
}
