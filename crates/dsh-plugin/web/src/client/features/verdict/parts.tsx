// What the chat and the panel both show of a run's verdict.
import type { CheckVerdict, Notice as Fact } from '../../../generated'
import { Badge, Notice, useText } from '../../frame'
import type { Tone } from '../../frame/controls'
import { text } from './text'
import { useWords } from './words'

const TONES: Record<CheckVerdict, Tone> = {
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

export function Notices({ of }: { of: Fact[] }) {
  const words = useWords()
  return [...new Set(of.map(words.notice))].map((line) => (
    <Notice key={line} tone="warn">
      <span>{line}</span>
    </Notice>
  ))
}
