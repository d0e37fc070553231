import { useText } from '../../frame'
import { text } from './text'

/** Words an agent with the files that were kept from it. */
export function useAgentName() {
  const t = useText(text)
  return ({ agent, without }: { agent: string; without: string[] }) =>
    without.length > 0 ? t('without', { agent, files: without.join(', ') }) : agent
}
