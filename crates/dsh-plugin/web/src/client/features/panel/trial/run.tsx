// One run of a trial: its outcome in a cell, and all of it in a dialog.
import type { TrialCheck, TrialRunFacts, TrialRunRef, TrialRunState } from '../../../../generated'
import { Badge, Button, Dialog, DiffTable, format, Markdown, Notice, useQuery, useText } from '../../../frame'
import type { Tone } from '../../../frame/controls'
import { VerdictBadge } from '../../verdict/parts'
import { text as verdictText } from '../../verdict/text'
import { useWords } from '../../verdict/words'
import { useOpenSession } from '../sidebar'
import { text } from './text'

type Saved = Extract<TrialRunState, { kind: 'saved' }>
export type OpenRun = TrialRunRef & { name: string }

const hasVerdict = ({ standing, verdict }: Saved) => standing === 'completed' && verdict !== 'not_run'

export function useOutcome(state: TrialRunState): { words: string; tone: Tone; sign: string } {
  const t = useText(text)
  const verdicts = useText(verdictText)
  if (state.kind === 'waiting') return { words: t('run.waiting'), tone: 'neutral', sign: '·' }
  if (state.kind === 'working') return { words: t(`phase.${state.phase}`), tone: 'info', sign: '…' }
  if (hasVerdict(state)) {
    const words = verdicts(`verdict.${state.verdict}`)
    return state.verdict === 'passed'
      ? { words, tone: 'success', sign: '✓' }
      : { words, tone: 'error', sign: '✗' }
  }
  if (state.standing === 'completed') return { words: t('run.completed'), tone: 'neutral', sign: '○' }
  if (state.standing === 'unfinished') return { words: t('run.unfinished'), tone: 'error', sign: '✗' }
  return { words: t(state.is_stopped ? 'run.stopped' : 'run.lost'), tone: 'warn', sign: '!' }
}

export function Outcome({ state }: { state: Saved }) {
  const { words, tone } = useOutcome(state)
  return hasVerdict(state) ? <VerdictBadge verdict={state.verdict} /> : <Badge tone={tone}>{words}</Badge>
}

function CheckLine({ title, check }: { title: string; check: TrialCheck }) {
  const t = useText(text)
  const words = useWords()
  const { tests, failing, exit_code: code } = check
  const facts = [
    tests ? words.counts(tests) : code !== null && t('exit', { code }),
    failing.length > 0 && t('failing', { names: words.list(failing, tests?.failed) }),
  ].filter(Boolean)
  return facts.length > 0 && <small>{`${title}${facts.join(' · ')}`}</small>
}

export function Facts({
  facts: { check, own_check, confinement, failure, warnings },
}: {
  facts: TrialRunFacts
}) {
  const t = useText(text)
  const words = useWords()
  return (
    <div className="dshx-panel-facts">
      <CheckLine title={t(own_check ? 'baseTests' : 'checkResult')} check={check} />
      {own_check && <CheckLine title={t('ownTests')} check={own_check} />}
      {confinement && <small>{words.confinement(confinement)}</small>}
      {failure && <small>{failure}</small>}
      {warnings.map((line) => (
        <small key={line}>{line}</small>
      ))}
    </div>
  )
}

export function SessionLink({ id, name }: { id: string; name: string }) {
  const t = useText(text)
  const { open, busy, error } = useOpenSession()
  return (
    <>
      <Button variant="ghost" aria-label={t('sessionOf', { name })} disabled={busy} onClick={() => open(id)}>
        {t('session')}
      </Button>
      {error && <small role="alert">{error}</small>}
    </>
  )
}

export function RunDialog({ run: { name, ...asked }, onClose }: { run: OpenRun; onClose(): void }) {
  const t = useText(text)
  const { data, error } = useQuery('panel.run', asked)
  const state = data?.state.kind === 'saved' ? data.state : undefined
  const session = state?.facts?.session
  return (
    <Dialog title={name} onClose={onClose}>
      {error && <Notice tone="error">{error}</Notice>}
      {data && state && (
        <div className="dshx-stack dshx-panel-dialog">
          <div className="dshx-row">
            <Outcome state={state} />
            <span className="dshx-panel-heading dshx-muted">
              {[
                format.duration(state.wall_ms),
                data.tool_calls !== null && t('toolCalls', { n: data.tool_calls }),
                data.tokens !== null && t('tokens', { n: format.tokens(data.tokens) }),
                data.cost_usd !== null && format.money(data.cost_usd),
              ]
                .filter(Boolean)
                .join(' · ')}
            </span>
            {session && <SessionLink id={session} name={name} />}
          </div>
          {state.facts && <Facts facts={state.facts} />}
          <h3>{t('prompt')}</h3>
          <pre className="dshx-pre">{data.prompt}</pre>
          {data.reply && (
            <>
              <h3>{t('reply')}</h3>
              <Markdown text={data.reply} />
            </>
          )}
          <h3>{t('changes')}</h3>
          {data.files.length === 0 && <div className="dshx-muted">{t('noChanges')}</div>}
          {data.files.map((file) => (
            <DiffTable key={file.path} {...file} />
          ))}
          {data.is_diff_cut && <Notice>{t('diffCut')}</Notice>}
          {data.check_output && (
            <>
              <h3>{t('checkOutput')}</h3>
              <pre className="dshx-pre">{data.check_output}</pre>
            </>
          )}
        </div>
      )}
    </Dialog>
  )
}
