// Going on with a stored trial.
import { type FormEvent, useState } from 'react'
import type { TrialView } from '../../../../generated'
import { Button, call, Dialog, Field, format, Notice, TextInput, useAction, useText } from '../../../frame'
import { go } from '../state'
import { text } from './text'

const resume = (id: string, max_cost: string) =>
  call('panel.resume', { id, max_cost, waivers: [] }).then(() => go('trial'))

function Limit({ trial, onClose }: { trial: TrialView; onClose(): void }) {
  const t = useText(text)
  const { id, planned, made, spent_usd, max_cost_usd } = trial
  const isSpent = (spent_usd ?? 0) >= (max_cost_usd ?? Number.POSITIVE_INFINITY)
  const [limit, setLimit] = useState(isSpent ? '' : String(max_cost_usd ?? ''))
  const { run, busy, error } = useAction()
  const submit = (event: FormEvent) => {
    event.preventDefault()
    run(() => resume(id, limit).then(onClose))
  }
  return (
    <Dialog title={t('resume')} onClose={onClose}>
      <form className="dshx-stack" onSubmit={submit}>
        <div>{t('runsLeft', { n: planned - made })}</div>
        <Field
          label={t('maxCost')}
          hint={t('newLimitHint', { usd: format.money(spent_usd ?? 0), limit: format.money(max_cost_usd) })}
        >
          <TextInput required inputMode="decimal" value={limit} onChange={setLimit} />
        </Field>
        {error && <Notice tone="error">{error}</Notice>}
        <div className="dshx-row">
          <Button type="submit" variant="primary" disabled={busy}>
            {t('continue')}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}

export function GoOn({ trial }: { trial: TrialView }) {
  const t = useText(text)
  const [isAsking, setAsking] = useState(false)
  const { run, busy, error } = useAction()
  const press = () => (trial.max_cost_usd === null ? run(() => resume(trial.id, '')) : setAsking(true))
  return (
    <>
      {trial.can_resume && (
        <Button variant="primary" disabled={busy} onClick={press}>
          {t('resume')}
        </Button>
      )}
      {error && <Notice tone="error">{error}</Notice>}
      {isAsking && <Limit trial={trial} onClose={() => setAsking(false)} />}
    </>
  )
}
