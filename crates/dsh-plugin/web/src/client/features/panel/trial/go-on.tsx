// Going on with a stored trial: making its missing runs, or adding an arm.
import { type FormEvent, useState } from 'react'
import type { ResumeTrial, TrialView } from '../../../../generated'
import { Button, call, Dialog, Field, format, Problem, TextInput, useAction, useText } from '../../../frame'
import { type AgentChoice, AgentField, choiceOf, freshModel, isChosen, specOf, useModels } from '../agent'
import { go } from '../state'
import { text as panelText } from '../text'
import { Estimate, useEstimate } from './estimate'
import { text } from './text'

const resume = (id: string, max_cost: string, arms: string[]) =>
  call('panel.resume', { id, arms, max_cost, waivers: [] }).then(() => go('trial'))

interface Props {
  trial: TrialView
  /** What was last asked for in vain, to start from. */
  refused?: ResumeTrial
}

function GoOnDialog({ trial, refused, addsArm, onClose }: Props & { addsArm: boolean; onClose(): void }) {
  const t = useText(text)
  const shared = useText(panelText)
  const { id, planned, made, spent_usd, max_cost_usd } = trial
  const isSpent = (spent_usd ?? 0) >= (max_cost_usd ?? Number.POSITIVE_INFINITY)
  const [limit, setLimit] = useState(refused?.max_cost || (isSpent ? '' : String(max_cost_usd ?? '')))
  const taken = trial.arms.map(({ agent }) => agent)
  const fresh = freshModel(useModels(), taken)
  const [arm = fresh, setArm] = useState<AgentChoice | undefined>(refused?.arms.map(choiceOf)[0])
  const added = addsArm && isChosen(arm) ? specOf(arm) : ''
  const outlook = useEstimate(added ? { kind: 'further_arm', id, arm: added } : undefined)
  const { run, busy, error } = useAction()
  const submit = (event: FormEvent) => {
    event.preventDefault()
    run(() => resume(id, limit, addsArm ? [added] : []).then(onClose))
  }
  const figures = { usd: format.money(spent_usd), limit: format.money(max_cost_usd) }
  return (
    <Dialog title={t(addsArm ? 'addArm' : 'resume')} onClose={onClose}>
      <form className="dshx-stack" onSubmit={submit}>
        {addsArm && <div>{t('addArmHint')}</div>}
        {planned > made && <div>{t('runsLeft', { n: planned - made })}</div>}
        {addsArm && <AgentField label={t('newArm')} agent={arm} firstModel={fresh.name} onChange={setArm} />}
        <Field
          label={t('maxCost')}
          hint={t(max_cost_usd === null ? 'firstLimitHint' : 'newLimitHint', figures)}
        >
          <TextInput
            required={max_cost_usd !== null}
            inputMode="decimal"
            placeholder={max_cost_usd === null ? shared('none') : undefined}
            value={limit}
            onChange={setLimit}
          />
        </Field>
        <Estimate outlook={outlook} />
        {error && error !== outlook.error && <Problem>{error}</Problem>}
        <div className="dshx-row">
          <Button guarded type="submit" variant="primary" disabled={busy || outlook.isPending}>
            {t(addsArm ? 'runArm' : 'continue')}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}

export function GoOn({ trial, refused }: Props) {
  const t = useText(text)
  const [asking, setAsking] = useState<'limit' | 'arm'>()
  const { run, busy, error } = useAction()
  const press = () => (trial.max_cost_usd === null ? run(() => resume(trial.id, '', [])) : setAsking('limit'))
  return (
    <>
      {trial.can_resume && (
        <Button guarded variant="primary" disabled={busy} onClick={press}>
          {t('resume')}
        </Button>
      )}
      {trial.can_add_arm && <Button onClick={() => setAsking('arm')}>{t('addArm')}</Button>}
      {error && <Problem>{error}</Problem>}
      {asking && (
        <GoOnDialog
          trial={trial}
          refused={refused}
          addsArm={asking === 'arm'}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  )
}
