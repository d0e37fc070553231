// The sidecar's child sessions.
import type { ChildRun } from '../generated'
import { Children, type Dsh } from './dsh'
import type { Sidecar } from './sidecar'

export function serveChildren(dsh: Dsh, sidecar: Sidecar): Children {
  const children = new Children(dsh, {
    row: (session, row) => sidecar.notify('child.event', { session, row }),
    tool: (child, call) => sidecar.request('child.tool', { child, call }),
    launcher: (child) => sidecar.request('child.launcher', [child]),
  })
  sidecar.handlers['child.allow'] = ({ child, allow }: { child: string; allow: string[] }) =>
    children.allow(child, allow)
  // `signal` also aborts when the sidecar dies, so no child spends unattended.
  sidecar.handlers['child.run'] = (run: ChildRun, signal) => children.run(run, signal)
  return children
}
