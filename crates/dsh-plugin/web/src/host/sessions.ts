import type { Session, Subscription } from '../generated'
import { type About, type Children, type Dsh, describeSession, onClosed, onOpened, onRow } from './dsh'
import type { Sidecar } from './sidecar'

const OPEN_MS = 10_000

interface Tracked {
  session: Session
  subscription?: Subscription
}

/** Tells the sidecar of the user's sessions and remembers what it wants from each. */
export class Sessions {
  /** Called with a session that opened, or whose subscription changed. */
  readonly watchers = new Set<(id: string) => void>()
  private readonly tracked = new Map<string, Tracked>()
  /** Our own children and their subagents, which no feature may see. */
  private readonly ours = new Set<string>()

  constructor(
    private readonly dsh: Dsh,
    private readonly sidecar: Sidecar,
    private readonly children: Children,
  ) {
    sidecar.handlers.subscription = ({
      session,
      subscription,
    }: {
      session: string
      subscription: Subscription
    }) => {
      const tracked = this.tracked.get(session)
      if (!tracked) return
      tracked.subscription = subscription
      this.changed(session)
    }
    sidecar.watchers.add(() => {
      for (const tracked of this.tracked.values()) {
        if (sidecar.status.kind === 'active') void this.announce(tracked.session)
        else tracked.subscription = undefined
      }
    })
    onOpened(dsh, (about) => this.open(about))
    onClosed(dsh, 'sessions', (id) => {
      this.ours.delete(id)
      if (this.tracked.delete(id)) sidecar.notify('session.closed', [id])
    })
    onRow(dsh, 'events', (id, row) => {
      const tracked = this.tracked.get(id)
      if (tracked?.subscription?.events) sidecar.notify('session.event', { session: tracked.session, row })
    })
  }

  get(id: string): Tracked | undefined {
    return this.tracked.get(id)
  }

  isOurs(id: string): boolean {
    return this.ours.has(id)
  }

  async describe(id: string): Promise<Session> {
    const known = this.tracked.get(id)
    if (known) return known.session
    const about = await describeSession(this.dsh, id)
    if (about.isStartedByUs || this.isOurs(id)) throw new Error(`session ${id} was started by dshx`)
    return this.summarise(about)
  }

  private async open(about: About): Promise<void> {
    const { id, parent, isStartedByUs } = about
    if (isStartedByUs || this.children.isRunning(id) || this.isOurs(parent ?? '')) {
      this.ours.add(id)
      return this.changed(id)
    }
    const session = this.summarise(about)
    this.tracked.set(id, { session })
    await this.announce(session)
  }

  private changed(id: string): void {
    for (const watcher of this.watchers) watcher(id)
  }

  /** The sidecar sends `subscription` before it answers. */
  private announce(session: Session): Promise<unknown> {
    return this.sidecar.ask('session', { hook: 'open', session }, AbortSignal.timeout(OPEN_MS))
  }

  private summarise({ isStartedByUs: _, ...about }: About): Session {
    const { id, parent } = about
    return { ...about, root: this.get(parent ?? '')?.session.root ?? parent ?? id }
  }
}
