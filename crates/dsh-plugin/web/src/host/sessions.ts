import type { Attention, Session } from '../generated'
import type { Agent, Context, Header, Row } from './dsh'
import type { Sidecar } from './sidecar'

const OPEN_MS = 10_000

interface Tracked {
  session: Session
  attention?: Attention
}

/** Tells the sidecar of the user's sessions and remembers what it wants from each. */
export class Sessions {
  private readonly tracked = new Map<string, Tracked>()
  /** Our own children and their subagents, which no feature may see. */
  private readonly ours = new Set<string>()

  constructor(
    private readonly ctx: Context,
    private readonly sidecar: Sidecar,
  ) {
    sidecar.handlers.attention = ({ session, attention }: { session: string; attention: Attention }) => {
      const tracked = this.tracked.get(session)
      if (tracked) tracked.attention = attention
    }
    sidecar.watchers.add(() => {
      for (const tracked of this.tracked.values()) {
        if (sidecar.status.kind === 'active') void this.announce(tracked.session)
        else tracked.attention = undefined
      }
    })
    ctx.on('agent/created', ({ agent }) => this.open(agent))
    ctx.on('agent/disposed', ({ agent }) => {
      this.ours.delete(agent.id)
      if (this.tracked.delete(agent.id)) sidecar.notify('session.closed', [agent.id])
    })
    ctx.on('session/event', ({ header }, row) => {
      const tracked = this.tracked.get(header.id)
      if (tracked?.attention?.events) sidecar.notify('session.event', { session: tracked.session, row })
    })
    // The plugin can be added to a running DSH.
    for (const agent of ctx.agents.list()) void this.open(agent)
  }

  get(id: string | undefined): Tracked | undefined {
    return id === undefined ? undefined : this.tracked.get(id)
  }

  isOurs(id: string): boolean {
    return this.ours.has(id)
  }

  /** The live agent of a session, which DSH Web reopens on demand. */
  async agent(id: string): Promise<Agent> {
    if (!this.ctx.agents.get(id)) await this.ctx.get('sessionController')?.resolveAgent(id)
    const agent = this.ctx.agents.get(id)
    if (!agent) throw new Error(`session ${id} is not open`)
    return agent
  }

  /** A session's header and rows, open or not. */
  async read(id: string): Promise<{ session: Header; events: Row[] }> {
    const live = this.ctx.agents.get(id)?.session
    const log = live
      ? { session: live.header, events: live.snapshotEvents() }
      : await this.ctx.get('sessionQuery')?.readSession(id)
    if (!log) throw new Error(`session ${id} is not open`)
    return log
  }

  async describe(id: string): Promise<Session> {
    const known = this.tracked.get(id)
    if (known) return known.session
    const { session, events } = await this.read(id)
    const descriptor = descriptorOf(session, () => events)
    if (descriptor?.provider === 'dshx') throw new Error(`session ${id} was started by dshx`)
    return this.summarise(session, descriptor?.label)
  }

  private async open({ id, session }: Agent): Promise<void> {
    const { header } = session
    const descriptor = descriptorOf(header, () => session.snapshotEvents())
    if (descriptor?.provider === 'dshx' || (header.origin && this.ours.has(header.parentSession ?? ''))) {
      this.ours.add(id)
      return
    }
    const summary = this.summarise(header, descriptor?.label)
    this.tracked.set(id, { session: summary })
    await this.announce(summary)
  }

  /** The sidecar sends `attention` before it answers. */
  private announce(session: Session): Promise<unknown> {
    return this.sidecar.ask('session', { hook: 'open', session }, AbortSignal.timeout(OPEN_MS))
  }

  private summarise(header: Header, label: string | undefined): Session {
    const parent = header.origin ? header.parentSession : undefined
    return {
      id: header.id,
      cwd: header.cwd ?? process.cwd(),
      parent: parent ?? null,
      forked_from: (header.origin ? null : header.parentSession) ?? null,
      root: this.get(parent)?.session.root ?? parent ?? header.id,
      depth: header.delegationDepth ?? 0,
      label: label ?? null,
    }
  }
}

function descriptorOf(header: Header, rows: () => Row[]): Row['data'] | undefined {
  return header.origin && rows().findLast((row) => row.type === 'subagent/descriptor')?.data
}
