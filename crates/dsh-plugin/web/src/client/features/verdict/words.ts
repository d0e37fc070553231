// The sidecar's typed facts about checks and confinement, in the page's language.
import type { Confinement, Exposure, Notice, TestCounts } from '../../../generated'
import { useText } from '../../frame'
import { text } from './text'

const LISTED_ITEMS = 8

export function useWords() {
  const t = useText(text)
  const settings = t('settings')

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

  function notice(fact: Notice): string {
    switch (fact.kind) {
      case 'not_allowed':
        return (['read', 'write'] as const)
          .filter((access) => fact[access].length > 0)
          .map((access) => t(`${access}_not_allowed`, { paths: list(fact[access]), settings }))
          .join('\n')
      case 'sandbox_refused_write':
        return t(fact.path === null ? 'sandbox_refused_some_write' : fact.kind, { ...fact, settings })
      default: {
        const values = Object.entries(fact).map(([key, it]) => [key, Array.isArray(it) ? list(it) : it])
        return t(fact.kind, { ...Object.fromEntries(values), settings })
      }
    }
  }

  function exposure(fact: Exposure, labels: string[]): string {
    return t(`exposure.${fact.kind}`, { labels: list(labels), paths: 'paths' in fact && list(fact.paths) })
  }

  function confinement({ sandbox, agent, network }: Confinement): string {
    const facts = [
      sandbox === 'none' ? t('noSandbox') : t('sandbox', { name: sandbox }),
      t(`agent.${agent}`),
      t(network ? 'online' : 'offline'),
    ]
    return facts.join(' · ')
  }

  return { list, counts, notice, exposure, confinement }
}
