import type { PageProps, Workspace } from '../../frame/dsh'

/** The user's workspaces, first that of the latest session. A trial's own sessions are in none. */
export function useFolders({ useSessions, useWorkspaces }: PageProps): string[] {
  const workspaces = useWorkspaces((list) => list.items)
  const sessions = useSessions((list) => list.byId)
  const holding = (id: string) => workspaces.filter(({ sessionIds }) => sessionIds.includes(id))
  const latest = useSessions((list) => list.ids).flatMap(holding)
  const folderOf = ({ path, sessionIds }: Workspace) =>
    path ?? sessionIds.map((id) => sessions[id]?.cwd).find(Boolean) ?? []
  return [...new Set([...latest, ...workspaces].flatMap(folderOf))]
}
