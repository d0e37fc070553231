import { useLanguage } from '../../frame'

/** The end of a row: the last name of a folder, and a date. */
export function Origin({ folder, ms }: { folder: string | null; ms: number }) {
  const date = new Date(ms).toLocaleString(useLanguage(), {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
  })
  const name = folder?.split(/[\\/]/).findLast(Boolean)
  return <span title={folder ?? undefined}>{name ? `${name} · ${date}` : date}</span>
}
