// What the sidecar asks of DSH. A failure goes back to it as the answer.
import type { Note } from '../generated'
import { type Dsh, listRoutes, messageIdsOf, rowsOf, steer, toolsOf } from './dsh'
import type { Sessions } from './sessions'
import type { Sidecar } from './sidecar'

export function answerQueries(dsh: Dsh, { handlers }: Sidecar, sessions: Sessions): void {
  type About = { session: string }
  handlers.routes = () => listRoutes(dsh)
  handlers['session.describe'] = ({ session }: About) => sessions.describe(session)
  handlers['session.history'] = ({ session }: About) => rowsOf(dsh, session)
  handlers['session.messages'] = ({ session }: About) => messageIdsOf(dsh, session)
  handlers['session.tools'] = ({ session }: About) => toolsOf(dsh, session)
  handlers['session.steer'] = ({ session, note }: About & { note: Note }) => steer(dsh, session, note)
}
