// The tools, slash commands and system-prompt text that the sidecar offers.
import type { Offer } from '../generated'
import { type Dsh, Offered, onClosed } from './dsh'
import type { Sessions } from './sessions'
import type { Sidecar } from './sidecar'

export function forwardOffer(dsh: Dsh, sidecar: Sidecar, sessions: Sessions): void {
  const offered = new Offered(dsh, {
    async tool(id, call, signal) {
      return sidecar.request('session', { hook: 'tool', session: await sessions.describe(id), call }, signal)
    },
    async command(id, name, input, signal) {
      const session = await sessions.describe(id)
      return sidecar.request('session', { hook: 'command', session, name, input }, signal)
    },
    hides: (id, tool) =>
      sessions.isOurs(id) || (sessions.get(id)?.subscription?.hidden_tools.includes(tool) ?? false),
    prompt: (id) => sessions.get(id)?.subscription?.prompt ?? '',
  })
  sidecar.handlers.offer = (offer: Offer) => offered.set(offer)
  sidecar.watchers.add(() => sidecar.status.kind === 'active' || offered.set({ tools: [], commands: [] }))
  sessions.watchers.add((id) => offered.hideFrom(id))
  onClosed(dsh, 'sessions', (id) => offered.forget(id))
}
