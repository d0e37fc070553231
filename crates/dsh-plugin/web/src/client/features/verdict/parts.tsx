// What the chat and the panel both show of a run's verdict.
import type { CheckVerdict } from '../../../generated'
import { Badge, Notice, useText } from '../../frame'
import type { Tone } from '../../frame/controls'
import { text } from './text'

export const TONES: Record<CheckVerdict, Tone> = {
  passed: 'success',
  own_tests_fail: 'warn',
  dropped_tests: 'warn',
  own_tests_only: 'warn',
  too_few_tests: 'error',
  failed: 'error',
  timed_out: 'error',
  not_run: 'neutral',
}

export function VerdictBadge({ verdict }: { verdict: CheckVerdict }) {
  const t = useText(text)
  return <Badge tone={TONES[verdict]}>{t(`verdict.${verdict}`)}</Badge>
}

/** The sidecar has worded these for the page. */
export function Warnings({ of }: { of: string[] }) {
  return of.map((words) => (
    <Notice key={words} tone="warn">
      {words}
    </Notice>
  ))
}
