// The sidecar's typed facts about checks and confinement, in the page's language.
import type { Confinement, TestCounts } from '../../../generated'
import { useText } from '../../frame'
import { text } from './text'

const LISTED_ITEMS = 8

export function useWords() {
  const t = useText(text)

  /** The first few items, of `total` in all. */
  function list(all: string[], total = all.length): string {
    const shown = all.slice(0, LISTED_ITEMS)
    const items = shown.join(t('itemComma'))
    return total > shown.length ? t('andMore', { items, n: total - shown.length }) : items
  }

  function counts(tests: TestCounts): string {
    const kinds = (['passed', 'failed', 'skipped'] as const).filter((it) => it === 'passed' || tests[it] > 0)
    return kinds.map((kind) => t(kind, { n: tests[kind] })).join(t('comma'))
  }

  function confinement({ sandbox, agent, network }: Confinement): string {
    const facts = [
      sandbox === 'none' ? t('noSandbox') : t('sandbox', { name: sandbox }),
      t(`agent.${agent}`),
      t(network ? 'online' : 'offline'),
    ]
    return facts.join(' · ')
  }

  return { list, counts, confinement }
}
