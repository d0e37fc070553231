// DSH lists the session of each run of a trial or a connection test as "Untitled", above the user's own.
// They go to DSH's archive, from which a link in the panel, or the user, can bring one back.
import { type ClientContext, useAction, useText } from '../../frame'
import { text } from './trial/text'

let dsh: ClientContext | undefined
/** Each is archived at most once while the page is open, so that bringing it back holds. */
const settled = new Set<string>()

export function tidySidebar(ctx: ClientContext): void {
  ctx.inject(['sessions', 'workspaces', 'uiWorkspace'], (scope) => {
    dsh = scope
    let queue = Promise.resolve()
    const tidy = () => {
      const { phase, archivedSessionIds } = scope.workspaces.list.getSnapshot()
      if (phase !== 'ready') return
      const { ids, byId } = scope.sessions.list.getSnapshot()
      // One with a title has been opened here, which makes it the user's.
      const runs = ids.filter((id) => id.startsWith('dshx-') && !settled.has(id) && !byId[id]?.title)
      const archived = new Set(runs.length > 0 ? archivedSessionIds : [])
      for (const id of runs) {
        settled.add(id)
        // A run that DSH cannot archive only stays in sight.
        if (!archived.has(id)) queue = queue.then(() => scope.uiWorkspace.archiveSession(id)).catch(() => {})
      }
    }
    const follow = () => queueMicrotask(tidy)
    scope.effect(() => scope.sessions.list.subscribe(follow))
    scope.effect(() => scope.workspaces.list.subscribe(follow))
    follow()
  })
}

/** Shows a run's session in DSH's chat. False if DSH does not have it. */
async function openSession(id: string): Promise<boolean> {
  if (!dsh) return false
  settled.add(id)
  // DSH does not notice a log that another process wrote.
  await dsh.sessions.refresh()
  if (!dsh.sessions.list.getSnapshot().byId[id]) return false
  await dsh.uiWorkspace.unarchiveSession(id)
  dsh.uiWorkspace.openSession(id)
  return true
}

export function useOpenSession() {
  const t = useText(text)
  const { run, busy, error } = useAction()
  const open = (id: string) =>
    run(async () => {
      if (!(await openSession(id))) throw new Error(t('sessionGone'))
    })
  return { open, busy, error }
}
