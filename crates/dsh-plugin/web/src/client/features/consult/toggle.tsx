// The control beside the permission selector: which roles this session consults, and their use.
import {
  Badge,
  Checkbox,
  call,
  format,
  Notice,
  Popover,
  type SessionProps,
  useAction,
  usePush,
  useQuery,
} from '../../frame'
import { useWords } from './words'

export function Toggle({ sessionId: session, useSessions }: SessionProps) {
  const { t, label, about } = useWords()
  const isChild = useSessions((list) => list.byId[session]?.origin === 'subagent')
  const query = useQuery('consult.overview', { session }, 'consult.changed', (of) => of.session === session)
  usePush('settings.changed', query.reload)
  const action = useAction()
  const overview = query.data
  const error = action.error ?? query.error
  if (isChild || !(overview || error)) return null

  const isOff = overview?.mode === 'off'
  const ticked = isOff ? 0 : (overview?.roles.filter((usage) => usage.ticked).length ?? 0)
  return (
    <Popover
      label={t('title')}
      trigger={ticked ? `${t('title')} · ${ticked}` : undefined}
      active={ticked > 0}
    >
      <div className="dshx-stack">
        {isOff ? <Notice>{t('modeOffHint')}</Notice> : <span className="dshx-muted">{t('tickHint')}</span>}
        {overview?.roles.map(({ role, ticked, calls, cost_usd, unpriced }) => (
          <div key={role.name} className="dshx-consult-tick">
            <Checkbox
              label={label(role.name)}
              checked={ticked}
              onChange={(ticked) =>
                action.run(() => call('consult.tick', { session, role: role.name, ticked }))
              }
            />
            <Badge tone={overview.cap !== null && calls >= overview.cap ? 'warn' : 'neutral'}>
              {t(overview.cap === null ? 'usedFreely' : 'used', { calls, cap: overview.cap })}
              {cost_usd !== null &&
                ` · ${unpriced ? t('atLeast', { cost: format.money(cost_usd) }) : format.money(cost_usd)}`}
            </Badge>
            <small>{about(role)}</small>
          </div>
        ))}
        {!!overview?.missed && <Notice tone="warn">{t('missed', { count: overview.missed })}</Notice>}
        {error && <Notice tone="error">{error}</Notice>}
        <small className="dshx-muted">{t('quota')}</small>
      </div>
    </Popover>
  )
}
