import type { Ability, Limit } from './generated'

/** How the shim's sidecar is doing. The shim reports it, since a dead sidecar cannot. */
export type Status =
  | { kind: 'starting' }
  | {
      kind: 'active'
      executable: string
      version: string
      restartedAt: number | null
      /** DSH's version, if dshx was not tested with it. */
      untestedDsh?: string | null
      limits?: Limit[]
      /** The features that a bug of ours has turned off. */
      failedFeatures?: string[]
    }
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
  unsupported: 'dshx is off: it needs DSH 0.2.1 or later, and this is DSH {found}.',
  failed: 'dshx is off: {executable} does not start ({reason}). Run `dshx doctor`.',
  untested: 'dshx was not tested with DSH {untestedDsh}. `dshx doctor --self-test` tries it, without a key.',
  limit: 'dshx cannot {ability} in this DSH ({cause}).',
  limitTurnsOff: 'dshx cannot {ability} in this DSH ({cause}). Turned off: {features}.',
  featureFailed:
    "dshx hit a bug, and turned off {feature} until DSH restarts. DSH's terminal has the details.",
  ...({
    'can.sessions': 'follow sessions',
    'can.history': "read a session's log",
    'can.events': 'watch a session',
    'can.tools': 'offer tools',
    'can.tool_hiding': 'hide unavailable tools from a model',
    'can.tool_list': "list a session's tools",
    'can.commands': 'offer slash commands',
    'can.prompt': 'add to the system prompt',
    'can.tool_hooks': 'follow tool calls',
    'can.step_hooks': 'speak between steps',
    'can.take_over': 'answer a message',
    'can.routes': 'list models',
    'can.children': 'run child sessions',
    'can.sandbox': "confine candidates' commands",
    'can.pages': 'serve its pages',
    'can.pushes': 'update its pages at once',
  } satisfies Record<`can.${Ability}`, string>),
  'feature.advisor': 'the advisor',
  'feature.chat': 'comparison in the chat',
  'feature.consult': 'consultations',
  separator: ', ',
}

type Words = (key: keyof typeof statusText, values?: Record<string, unknown>) => string

const english: Words = (key, values) => fill(statusText[key] ?? key, values)

const featureText = (name: string, words: Words) => words(`feature.${name}` as keyof typeof statusText)

export function failureText(feature: string, words: Words = english): string {
  return words('featureFailed', { feature: featureText(feature, words) })
}

export function limitText({ ability, cause, features }: Limit, words: Words = english): string {
  const names = features.map((name) => featureText(name, words))
  return words(names.length > 0 ? 'limitTurnsOff' : 'limit', {
    ability: words(`can.${ability}`),
    cause,
    features: names.join(words('separator')),
  })
}

/** Fills the `{name}` placeholders of a text. */
export function fill(text: string, values: Record<string, unknown> = {}): string {
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole))
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
