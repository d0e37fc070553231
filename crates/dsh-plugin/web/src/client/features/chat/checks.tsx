// A candidate's check, and its own if it changed tests or runner settings.
import type { Check, Run } from '../../../generated'
import { useText } from '../../frame'
import { useWords } from '../verdict/words'
import { text } from './text'

function Result({ title, check }: { title: string; check: Check }) {
  const t = useText(text)
  const words = useWords()
  const { tests, failing, output, exit_code: code } = check
  if (check.status === 'not_run' && !output) return null
  const ending =
    code === null ? t(check.status === 'timed_out' ? 'outOfTime' : 'noResult') : t('exit', { code })
  const failed = Math.max(tests?.failed ?? 0, failing.length)
  return (
    <div className="dshx-chat-check">
      <details open={check.status === 'not_run'}>
        <summary>
          <span className="dshx-muted">{title}</span> {tests ? words.counts(tests) : ending}
        </summary>
        <pre className="dshx-pre">{output || t('noOutput')}</pre>
      </details>
      {failing.length > 0 && <small>{t('failing', { names: words.list(failing, failed) })}</small>}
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
