/** How the shim's sidecar is doing. The shim reports it, since a dead sidecar cannot. */
export type Status =
  | { kind: 'starting' }
  | { kind: 'active'; executable: string; version: string; restartedAt: number | null }
  | { kind: 'missing'; version: string }
  | { kind: 'mismatch'; executable: string; found: string; version: string }
  | { kind: 'unsupported'; found: string }
  | { kind: 'failed'; executable: string; reason: string }

/** The English wording of a status, shared by the host's log and the web client. */
export const statusText = {
  starting: 'dshx is starting.',
  active: 'dshx {version} runs from {executable}.',
  restarted: 'dshx stopped unexpectedly and was restarted. Anything it was running was interrupted.',
  missing: 'dshx is off: the dshx executable was not found. Put dshx {version} on PATH and restart DSH.',
  mismatch:
    'dshx is off: {executable} is version {found}, but the plugin is {version}. Run `dshx plugin install`, or install the matching executable, and restart DSH.',
  unsupported: 'dshx is off: it supports DSH 0.2.1 and later 0.2 releases, and this is DSH {found}.',
  failed: 'dshx is off: {executable} does not start ({reason}). Run `dshx doctor`.',
}

/** Fills the `{name}` placeholders of a text. */
export function fill(text: string, values: Record<string, unknown> = {}): string {
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole))
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
