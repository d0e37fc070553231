// A candidate's check, and its own if it changed tests or runner settings.
import { useState } from 'react'
import type { Check, Run } from '../../../generated'
import { useText } from '../../frame'
import { useWords } from '../verdict/words'
import { text } from './text'

const FIRST_FAILING = 3

/** The runner may have counted more failures than it named. */
function Failing({ check: { failing, tests } }: { check: Check }) {
  const t = useText(text)
  const [isWhole, setWhole] = useState(false)
  const shown = isWhole ? failing : failing.slice(0, FIRST_FAILING)
  const more = Math.max(tests?.failed ?? 0, failing.length) - shown.length
  return (
    <small>
      {t('failing', { names: shown.join('\n') })}
      {more > 0 && <div>{t('omitted', { n: more })}</div>}
      {failing.length > FIRST_FAILING && (
        <button type="button" className="dshx-chat-link" onClick={() => setWhole(!isWhole)}>
          {t(isWhole ? 'showFewer' : 'showNamed', { n: failing.length })}
        </button>
      )}
    </small>
  )
}

function Result({ title, check }: { title: string; check: Check }) {
  const t = useText(text)
  const words = useWords()
  const { tests, failing, output, exit_code: code } = check
  if (check.status === 'not_run' && !output) return null
  const ending =
    code === null ? t(check.status === 'timed_out' ? 'outOfTime' : 'noResult') : t('exit', { code })
  return (
    <div className="dshx-chat-check">
      <details open={check.status === 'not_run'}>
        <summary>
          <span className="dshx-muted">{title}</span> {tests ? words.counts(tests) : ending}
        </summary>
        <pre className="dshx-pre">{output || t('noOutput')}</pre>
      </details>
      {failing.length > 0 && <Failing check={check} />}
    </div>
  )
}

export function Checks({ run: { check, own_check } }: { run: Run }) {
  const t = useText(text)
  return (
    <>
      <Result title={t(own_check ? 'baseTests' : 'checkResult')} check={check} />
      {own_check && <Result title={t('ownTests')} check={own_check} />}
    </>
  )
}
