import type { State } from '../../../generated'
import { Badge, useText } from '../../frame'
import type { Tone } from '../../frame/controls'
import { text } from './text'

const TONES = {
  running: 'info',
  finished: 'neutral',
  adopted: 'success',
  discarded: 'neutral',
  cancelled: 'warn',
  interrupted: 'warn',
  invalid: 'error',
  cost_limit: 'warn',
} satisfies Record<string, Tone>

export function StateBadge({ state }: { state: State }) {
  return <Badge tone={TONES[state]}>{useText(text)(`state.${state}`)}</Badge>
}
