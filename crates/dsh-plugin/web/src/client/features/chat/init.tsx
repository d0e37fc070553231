// The offer of `dshx init`, for a project that names no check.
import { useState } from 'react'
import type { ProvenCheck } from '../../../generated'
import { Button, call, dictionary, Notice, useAction, useQuery, useText } from '../../frame'

const text = dictionary(
  {
    found: 'This project seems to be tested with:',
    install: 'If no test passes, this runs first:',
    prove: 'Try it and write dshx.toml',
    proving: 'Trying it…',
    how: 'It runs on a copy of your files, then again with their code broken. No model is called.',
    written: 'Wrote dshx.toml. Commit it before you compare.',
    counts: 'Tests: {passed} passed, {failed} failed.',
    noticed: 'The check noticed the broken code.',
    confined: 'It ran in the sandbox.',
  },
  {
    found: '此项目的测试命令似乎是：',
    install: '若没有测试通过，会先运行：',
    prove: '试运行并写入 dshx.toml',
    proving: '正在试运行…',
    how: '先在文件副本上运行，再故意破坏代码后运行一次。不调用任何模型。',
    written: '已写入 dshx.toml，请在对比前提交。',
    counts: '{passed} 个测试通过，{failed} 个未通过。',
    noticed: '检查发现了被破坏的代码。',
    confined: '它在沙箱中运行。',
  },
)

export function InitOffer({ session, hasCheck }: { session: string; hasCheck: boolean }) {
  const t = useText(text)
  const { data: found } = useQuery('chat.find_check', hasCheck ? undefined : { session })
  const [proven, setProven] = useState<ProvenCheck>()
  const { run, busy, error } = useAction()

  if (proven) {
    const { tests, noticed, confined } = proven
    const facts = [
      tests && t('counts', { passed: tests.passed, failed: tests.failed }),
      noticed > 0 && t('noticed'),
      confined && t('confined'),
      t('written'),
    ]
    return <Notice tone="success">{facts.filter(Boolean).join(' ')}</Notice>
  }
  if (!found) return null
  const prove = async () => setProven(await run(() => call('chat.init', { session, found })))
  return (
    <div className="dshx-stack">
      <div>
        {t('found')} <code className="dshx-code">{found.check}</code>
        {found.setup && (
          <div className="dshx-muted">
            {t('install')} <code className="dshx-code">{found.setup}</code>
          </div>
        )}
      </div>
      <div>
        <Button disabled={busy} onClick={prove}>
          {t(busy ? 'proving' : 'prove')}
        </Button>
      </div>
      <small className="dshx-muted">{t('how')}</small>
      {error && <Notice tone="error">{error}</Notice>}
    </div>
  )
}
