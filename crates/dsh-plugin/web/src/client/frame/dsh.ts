// The part of DSH 0.2.1's client API that the plugin uses. DSH ships no declarations for it.
import type { ComponentType } from 'react'

type Dispose = () => void

interface Store<Value> {
  getSnapshot(): Value
  subscribe(listener: () => void): Dispose
}

export interface SlotOptions {
  /** For list slots. */
  id?: string
  order?: number
  label?: () => string
  /** For keyed slots. */
  key?: string
}

export interface SessionRow {
  /** Unset until this DSH has opened the session. */
  title?: string
  displayTitle?: string
  cwd?: string
  running?: boolean
  blank?: boolean
  parentId?: string
  origin?: string
}

export interface SessionList {
  ids: string[]
  byId: Record<string, SessionRow | undefined>
}

/** The folders that the user added to DSH's sidebar. */
export interface Workspace {
  /** Later releases may leave it out. */
  path?: string
  sessionIds: string[]
}

/** What a page of its own gets. */
export interface PageProps {
  useSessions<T>(select: (list: SessionList) => T): T
  useWorkspaces<T>(select: (list: { items: Workspace[] }) => T): T
}

/** What a component in a session's slot gets. Two sessions can be on screen at once. */
export interface SessionProps {
  sessionId: string
  useSessions<T>(select: (list: SessionList) => T): T
  useInput<T>(select: (input?: { draft: string }) => T): T
  inputActions?: { setDraft(text: string): void }
}

/** A row of a session's log. */
export interface ChatEvent {
  type: string
  seq: number
  time: number
  data: {
    callId?: string
    id?: string
    content?: { text?: string }[]
    source?: { kind: string }
    meta?: Record<string, unknown> | null
  }
}

interface NodeState {
  seq: number
  data: unknown
}

export interface ClientContext {
  effect(start: () => Dispose): void
  /** The only safe way to a service that might be absent. */
  inject(services: string[], apply: (ctx: ClientContext) => void): void
  slots: {
    inject(name: string, register: () => Dispose): void
    register<Props>(options: SlotOptions & { name: string }, component: ComponentType<Props>): Dispose
  }
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): Dispose }
  layout: { selectPanel(key: string | null): void }
  sessions: { list: Store<SessionList>; refresh(): Promise<unknown> }
  workspaces: { list: Store<{ phase: string; archivedSessionIds: string[] }> }
  conversation: { blocks: { set(sessionId: string, block: { reason: string } | undefined): void } }
  uiWorkspace: {
    openSession(id: string): void
    archiveSession(id: string): Promise<void>
    unarchiveSession(id: string): Promise<void>
  }
  sidebarRight: { openResource(uri: string, options: { kind: string }): void }
  uiConversation: {
    events: {
      register(definition: {
        kind: string
        target: 'chat'
        match(event: ChatEvent): { id: string; role: 'start' } | null
        start(context: unknown, match: { event: ChatEvent }): NodeState
        update(context: { state: NodeState }): NodeState
        buildViewNode(context: {
          key: string
          id: string
          state: NodeState
          start: { location: unknown }
        }): object
      }): Dispose
    }
  }
}
