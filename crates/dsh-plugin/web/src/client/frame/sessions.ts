import type { ClientContext } from './dsh'

let sidebar: ClientContext['sidebarRight'] | undefined

export function followSessions(ctx: ClientContext): void {
  ctx.inject(['sidebarRight'], (scope) => {
    sidebar = scope.sidebarRight
  })
}

/** Shows a child session beside its parent. */
export function openChild(parent: string, child: string): void {
  const query = new URLSearchParams({ parent, mode: 'one-shot' })
  sidebar?.openResource(`dsh-resource://subagentchat/session/${encodeURIComponent(child)}?${query}`, {
    kind: 'subagentchat',
  })
}
