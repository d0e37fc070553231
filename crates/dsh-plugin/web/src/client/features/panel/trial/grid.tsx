// Every run of a trial: tasks or repeats down, arms across. A run that has ended opens.
import { useState } from 'react'
import type { GridRun, TrialArm, TrialRunState, TrialView } from '../../../../generated'
import { Badge, Button, format, useText } from '../../../frame'
import { useAgentName } from '../names'
import { Facts, type OpenRun, Outcome, RunDialog, SessionLink, useOutcome } from './run'
import { text } from './text'

export function ArmName({ arm }: { arm: TrialArm }) {
  const name = useAgentName()(arm)
  return (
    <span className="dshx-panel-name" title={name}>
      <span className="dshx-panel-label">{arm.label}</span> {name !== arm.label && <span>{name}</span>}
    </span>
  )
}

function Working({ state }: { state: Extract<TrialRunState, { kind: 'working' }> }) {
  const t = useText(text)
  return (
    <>
      <Badge tone="info">{t(`phase.${state.phase}`)}</Badge>{' '}
      <span className="dshx-muted">{t('toolCalls', { n: state.tool_calls })}</span>
      <code className="dshx-code dshx-clip">{state.activity}</code>
    </>
  )
}

interface CellProps {
  state: TrialRunState
  /** Which run it is, in words. */
  name: string
  onOpen(): void
}

function Mark({ state, name, onOpen }: CellProps) {
  const { words, tone, sign } = useOutcome(state)
  return (
    <button
      type="button"
      className="dshx-panel-mark"
      data-tone={tone}
      disabled={state.kind !== 'saved'}
      title={words}
      aria-label={`${name}: ${words}`}
      onClick={onOpen}
    >
      {sign}
    </button>
  )
}

function Detailed({ state, name, onOpen }: CellProps) {
  const t = useText(text)
  if (state.kind === 'waiting') return <span className="dshx-muted">{format.UNKNOWN}</span>
  if (state.kind === 'working') return <Working state={state} />
  return (
    <>
      <Outcome state={state} /> <span className="dshx-muted">{format.duration(state.wall_ms)}</span>
      {state.facts && <Facts facts={state.facts} />}
      <span className="dshx-row dshx-panel-links">
        <Button variant="ghost" aria-label={t('openRunOf', { name })} onClick={onOpen}>
          {t('openRun')}
        </Button>
        {state.facts?.session && <SessionLink id={state.facts.session} name={name} />}
      </span>
    </>
  )
}

export function Grid({ trial }: { trial: TrialView }) {
  const t = useText(text)
  const [opened, setOpened] = useState<OpenRun>()
  const { id, arms, rows, is_by_task, is_detailed } = trial
  const names = arms.map(useAgentName())
  const rowTitle = t(is_by_task ? 'task' : arms.length === 2 ? 'pair' : 'repeat')
  const runsOf = (row: string, runs: GridRun[], arm: number) =>
    runs.map(({ block, state }, index) => {
      const place = is_by_task ? [row] : [`${rowTitle} ${row}`]
      if (runs.length > 1) place.push(`${t('repeat')} ${index + 1}`)
      return { block, arm, state, name: [...place, names[arm]].join(' · ') }
    })
  const working = rows
    .flatMap(({ name, cells }) => cells.flatMap((runs, arm) => runsOf(name, runs, arm)))
    .flatMap(({ name, block, arm, state }) =>
      state.kind === 'working' ? [{ key: `${block}:${arm}`, name, state }] : [],
    )
  const Cell = is_detailed ? Detailed : Mark

  return (
    <>
      {!is_detailed &&
        working.map(({ key, name, state }) => (
          <div key={key} className="dshx-panel-working">
            <div className="dshx-clip">{name}</div>
            <Working state={state} />
          </div>
        ))}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section className="dshx-panel-scroll" aria-label={t('runs')} tabIndex={0}>
        <table
          className={`dshx-panel-table ${is_detailed ? 'dshx-panel-runs dshx-panel-cards' : 'dshx-panel-grid'}`}
        >
          <thead>
            <tr>
              <th scope="col">{rowTitle}</th>
              {arms.map((arm) => (
                <th key={arm.label} scope="col">
                  <ArmName arm={arm} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ name: row, cells }) => (
              <tr key={row}>
                <th scope="row" title={row} data-label={is_detailed ? rowTitle : undefined}>
                  {row}
                </th>
                {arms.map(({ label }, arm) => (
                  <td key={label} data-label={names[arm]}>
                    {runsOf(row, cells[arm] ?? [], arm).map(({ block, state, name }) => (
                      <Cell
                        key={block}
                        state={state}
                        name={name}
                        onOpen={() => setOpened({ id, block, arm, name })}
                      />
                    ))}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {!is_detailed && <small className="dshx-muted">{t('legend')}</small>}
      {opened && <RunDialog run={opened} onClose={() => setOpened(undefined)} />}
    </>
  )
}
