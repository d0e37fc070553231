// DSH's sessions: which there are, their logs, and notes to their models.
import type { Ability, Note, Session, ToolInfo } from '../../generated'
import { type Dsh, service } from './adapter'
import type { Agent, Header, Session as LiveSession, Row } from './api'
import { noteMessage } from './messages'

/** What a session's own header and log tell of it. */
export type About = Omit<Session, 'root'> & { isStartedByUs: boolean }

/** A side chat has an origin and a parent too, but is the user's own. */
export function parentOf(header: Header): string | null {
  return (header.origin === 'subagent' && header.parentSession) || null
}

function about(header: Header, rows: Row[]): About {
  const descriptor = rows.findLast((row) => row.type === 'subagent/descriptor')?.data
  const isBranch = !header.origin && Boolean(header.isSeeded || header.parentSession)
  return {
    id: header.id,
    cwd: header.cwd ?? process.cwd(),
    parent: parentOf(header),
    is_branch: isBranch,
    forked_from: (isBranch && header.parentSession) || null,
    depth: header.delegationDepth ?? 0,
    label: descriptor?.label ?? null,
    isStartedByUs: descriptor?.provider === 'dshx',
  }
}

export function findAgent({ ctx }: Dsh, id: string): Agent | undefined {
  return service(ctx, 'agents').get(id)
}

/** The live agent of a session, which DSH Web reopens on demand. */
export async function openAgent(dsh: Dsh, id: string): Promise<Agent> {
  if (!findAgent(dsh, id)) await dsh.ctx.get('sessionController')?.resolveAgent(id)
  const agent = findAgent(dsh, id)
  if (!agent) throw new Error(`session ${id} is not open`)
  return agent
}

async function readLog(dsh: Dsh, id: string): Promise<{ session: Header; events: Row[] }> {
  const live = findAgent(dsh, id)?.session
  if (live?.snapshotEvents) return { session: live.header, events: live.snapshotEvents() }
  const log = await dsh.ctx.get('sessionQuery')?.readSession(id)
  if (!log) throw new Error(`session ${id} is not open`)
  return log
}

/** A session's rows, open or not. */
export async function rowsOf(dsh: Dsh, id: string): Promise<Row[]> {
  return (await readLog(dsh, id)).events
}

export async function messageIdsOf(dsh: Dsh, id: string): Promise<string[]> {
  const rows = await rowsOf(dsh, id)
  return rows.flatMap(({ type, data }) => (type === 'user/message' && data.id ? [data.id] : []))
}

export async function describeSession(dsh: Dsh, id: string): Promise<About> {
  const { session, events } = await readLog(dsh, id)
  return about(session, parentOf(session) ? events : [])
}

/** Calls `opened` for each session that is open now or opens later. Its first turn waits for that. */
export function onOpened(dsh: Dsh, opened: (session: About) => Promise<void>): void {
  const open = async (agent: Agent) => {
    dsh.checkAgent(agent)
    const { header } = agent.session
    const rows = parentOf(header) && (await dsh.attemptAsync('history', () => rowsOf(dsh, header.id)))
    await opened(about(header, rows || []))
  }
  dsh.on('sessions', 'agent/created', ({ agent }) => open(agent))
  // The plugin can be added to a running DSH.
  dsh.withServices('sessions', ['agents'], (scope) => {
    for (const agent of service(scope, 'agents').list()) void dsh.attemptAsync('sessions', () => open(agent))
  })
}

export function onClosed(dsh: Dsh, ability: Ability, closed: (id: string) => void): void {
  dsh.on(ability, 'agent/disposed', ({ agent }) => closed(agent.id))
}

export function onRow(dsh: Dsh, ability: Ability, logged: (id: string, row: object) => void): void {
  dsh.on(ability, 'session/event', ({ header }, row) => logged(header.id, row))
}

/** Writes the log to disk now, where DSH lets a plugin ask for that. */
export async function save({ ctx }: Dsh, session: LiveSession): Promise<void> {
  await ctx.get('sessions')?.flush?.(session)
}

export function listTools(agent: Agent): ToolInfo[] {
  const tools = service(agent.ctx, 'tools')
  const listed = tools.schemas?.(agent) ?? tools.getAll?.(agent)
  if (!listed) throw new Error("this DSH does not list a session's tools")
  return listed.map(({ name, description }) => ({ name, description }))
}

export async function toolsOf(dsh: Dsh, id: string): Promise<ToolInfo[]> {
  return listTools(await openAgent(dsh, id))
}

export async function steer(dsh: Dsh, id: string, note: Note): Promise<void> {
  const agent = await openAgent(dsh, id)
  agent.steer(noteMessage(note))
}
