// How each agent has done over the stored rounds and trials.
import type { Entrant } from '../../../generated'
import {
  Badge,
  dictionary,
  Field,
  format,
  Notice,
  Problem,
  Select,
  useCell,
  useQuery,
  useText,
} from '../../frame'
import { Interval } from './interval'
import { remembered } from './remembered'

const text = dictionary(
  {
    title: 'Leaderboard',
    project: 'Project',
    allProjects: 'All projects',
    period: 'Period',
    always: 'All time',
    lastDays: 'Last {n} days',
    empty: 'No rounds or trials here yet. Each one that ends counts toward this table.',
    basis: 'Rounds: {rounds} · trials: {trials}',
    agent: 'Agent',
    rating: 'Rating, 95% interval',
    interval: '({low} to {high})',
    passes: 'Passed',
    adopted: 'Adopted',
    spent: 'Spent',
    passedOf: '{passes} of {checked}',
    thin: 'Too few data',
    unpriced: 'runs without a price: {n}',
  },
  {
    title: '排行榜',
    project: '项目',
    allProjects: '全部项目',
    period: '时间范围',
    always: '全部时间',
    lastDays: '最近 {n} 天',
    empty: '这里还没有对比或试验。每一次结束后都会计入此表。',
    basis: '对比 {rounds} 轮 · 试验 {trials} 次',
    agent: '智能体',
    rating: '评分及 95% 区间',
    interval: '（{low} 至 {high}）',
    passes: '通过',
    adopted: '采纳',
    spent: '花费',
    passedOf: '{passes} / {checked}',
    thin: '数据不足',
    unpriced: '另有 {n} 次运行没有价格',
  },
)

const PERIODS = [7, 30, 90]
const COLUMNS = ['rating', 'passes', 'adopted', 'spent'] as const

/** An empty folder stands for all projects, and no days for all time. */
const scope = remembered<{ folder?: string; days: string }>('leaderboard', { days: '' })

function Row({ entrant, scale }: { entrant: Entrant; scale: [number, number] }) {
  const t = useText(text)
  const { agent, rating, ci95, is_thin, checked, passes, adopted, cost_usd, unpriced_runs } = entrant
  return (
    <tr>
      <th scope="row">
        {agent} {is_thin && <Badge tone="warn">{t('thin')}</Badge>}
      </th>
      <td data-label={t('rating')} className="dshx-panel-wide">
        {rating === null ? format.UNKNOWN : Math.round(rating)}{' '}
        {ci95 && (
          <span className="dshx-muted">
            {t('interval', { low: Math.round(ci95[0]), high: Math.round(ci95[1]) })}
          </span>
        )}
        {rating !== null && <Interval value={rating} ci95={ci95} scale={scale} />}
      </td>
      <td data-label={t('passes')} className="dshx-panel-figure">
        {checked > 0 ? t('passedOf', { passes, checked }) : format.UNKNOWN}
      </td>
      <td data-label={t('adopted')}>{adopted}</td>
      <td data-label={t('spent')} className="dshx-panel-facts">
        {format.money(cost_usd)}
        {cost_usd !== null && unpriced_runs > 0 && <small>{t('unpriced', { n: unpriced_runs })}</small>}
      </td>
    </tr>
  )
}

export function Leaderboard({ folders }: { folders: string[] }) {
  const t = useText(text)
  const chosen = useCell(scope)
  const folder = chosen.folder ?? folders[0] ?? ''
  const days = chosen.days ? Number(chosen.days) : null
  const { data, error } = useQuery('panel.leaderboard', { folder: folder || null, days })
  const project = data?.project ?? folder
  const projects = new Set([project, ...(data?.projects ?? [])].filter(Boolean))
  const agents = data?.board.agents ?? []
  const ends = agents.flatMap(({ rating, ci95 }) => [rating ?? [], ci95 ?? []].flat())
  const scale: [number, number] = [Math.min(...ends), Math.max(...ends)]

  return (
    <div className="dshx-stack">
      <div className="dshx-panel-fields">
        <Field label={t('project')}>
          <Select
            value={project}
            options={[
              ...[...projects].map((value) => ({ value, label: value })),
              { value: '', label: t('allProjects') },
            ]}
            onChange={(folder) => scope.set({ ...chosen, folder })}
          />
        </Field>
        <Field label={t('period')}>
          <Select
            value={chosen.days}
            options={[
              { value: '', label: t('always') },
              ...PERIODS.map((n) => ({ value: String(n), label: t('lastDays', { n }) })),
            ]}
            onChange={(days) => scope.set({ ...chosen, days })}
          />
        </Field>
      </div>
      {error && <Problem>{error}</Problem>}
      {data && agents.length === 0 && <p className="dshx-panel-empty">{t('empty')}</p>}
      {data && agents.length > 0 && (
        <>
          {data.caution && <Notice tone="warn">{data.caution}</Notice>}
          <table className="dshx-panel-table dshx-panel-cards" aria-label={t('title')}>
            <thead>
              <tr>
                {(['agent', ...COLUMNS] as const).map((column) => (
                  <th key={column} scope="col">
                    {t(column)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {agents.map((entrant) => (
                <Row key={entrant.agent} entrant={entrant} scale={scale} />
              ))}
            </tbody>
          </table>
          <div className="dshx-panel-facts">
            <small>{t('basis', data.board)}</small>
            <small>{data.hint}</small>
          </div>
        </>
      )}
      {data && data.board.unreadable.length > 0 && (
        <Notice tone="warn">{data.board.unreadable.join('\n')}</Notice>
      )}
    </div>
  )
}
