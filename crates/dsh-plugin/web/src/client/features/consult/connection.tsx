// The connection test of an expert or an advisor. It tries what is on the page, saved or not.
import { type ReactNode, useState } from 'react'
import type { Consultation, ConsultTest } from '../../../generated'
import { Button, call, messageOf, Notice, useText } from '../../frame'
import { Failure, Figures } from './card'
import { text } from './settings/text'

interface Props extends Partial<ConsultTest> {
  agent: string
  /** Beside the button. */
  children?: ReactNode
}

export function ConnectionTest({ agent, model = null, fallback = null, effort = null, children }: Props) {
  const t = useText(text)
  const choice = { agent, model, fallback, effort }
  const subject = JSON.stringify(choice)
  const [last, setLast] = useState<{ subject: string; result?: Consultation; error?: string }>()
  // An outcome says nothing of another choice.
  const own = last?.subject === subject ? last : undefined
  const isTesting = own !== undefined && !own.result && !own.error
  const test = async () => {
    setLast({ subject })
    const outcome = await call('consult.test', choice).then(
      (result) => ({ result }),
      (error) => ({ error: messageOf(error) }),
    )
    setLast((now) => (now?.subject === subject ? { subject, ...outcome } : now))
  }
  return (
    <div className="dshx-consult-test">
      <div className="dshx-row dshx-consult-backend">
        {children}
        <Button guarded disabled={!agent || isTesting} onClick={test}>
          {t(isTesting ? 'testing' : 'test')}
        </Button>
      </div>
      {!agent && <small className="dshx-muted">{t('nothingToTest')}</small>}
      {own?.error && <Notice tone="error">{own.error}</Notice>}
      {own?.result && <Outcome result={own.result} />}
    </div>
  )
}

function Outcome({ result }: { result: Consultation }) {
  const t = useText(text)
  const { usedFallback } = result.meta
  return (
    <>
      {result.ok ? (
        <Notice tone={usedFallback ? 'warn' : 'success'}>
          {t(usedFallback ? 'onlyFallback' : 'connected')}
        </Notice>
      ) : (
        <Failure answer={result} />
      )}
      <Figures answer={result} />
    </>
  )
}
