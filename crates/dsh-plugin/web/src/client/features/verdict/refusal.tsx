// Why a round or trial did not start, with the field that mends it and the button that overrules it.
import type { ReactNode } from 'react'
import type { StartRefusal, Waiver } from '../../../generated'
import { Button, dictionary, useText } from '../../frame'
import { Warnings } from './parts'
import { text as shared } from './text'

const text = dictionary(
  {
    no_sandbox: 'This machine has no sandbox for what the models write.',
    'no_sandbox.mend':
      'Without one, their commands and the check run with all your rights. To do that every time, switch off “Sandbox” under {settings}.',
    offline_unconfined: 'Only the sandbox can switch the network off.',
    'offline_unconfined.mend': 'Switch on “Sandbox”, or change “Network”, under {settings}.',
    nothing_to_allow: 'The sandbox is to allow a path that does not exist.',
    'nothing_to_allow.mend':
      'Create it, or correct “Further paths to read” or “Further paths to write” under {settings}.',
    check_cannot_run: 'The check cannot run on the untouched base, so no model was called.',
    'check_cannot_run.mend':
      'Correct “Check”, or install what it needs with “Set-up” under {settings}. If the task is to make it run, start anyway.',
    sandbox: 'Start without a sandbox',
    runnable_check: 'Start anyway',
  },
  {
    no_sandbox: '这台机器没有可用来限制模型代码的沙箱。',
    'no_sandbox.mend':
      '没有沙箱时，模型的命令和检查会以你的全部权限运行。如果每次都要这样，请在“{settings}”中关闭“沙箱”。',
    offline_unconfined: '只有沙箱才能关闭网络。',
    'offline_unconfined.mend': '请在“{settings}”中开启“沙箱”，或更改“网络”。',
    nothing_to_allow: '沙箱要允许的一个路径不存在。',
    'nothing_to_allow.mend': '请创建它，或在“{settings}”中更正“额外可读路径”或“额外可写路径”。',
    check_cannot_run: '检查命令无法在未改动的基线上运行，因此没有调用任何模型。',
    'check_cannot_run.mend':
      '请更正“检查命令”，或用“{settings}”中的“准备命令”安装所需依赖。如果任务就是让它能运行，可以仍然开始。',
    sandbox: '不用沙箱，直接开始',
    runnable_check: '仍然开始',
  },
)

const WAIVERS: Partial<Record<StartRefusal['kind'], Waiver>> = {
  no_sandbox: 'sandbox',
  check_cannot_run: 'runnable_check',
}

interface RefusalProps {
  refusal: StartRefusal
  busy: boolean
  onWaive?(waiver: Waiver): void
  /** The buttons that come first. */
  children?: ReactNode
}

export function Refusal({ refusal, busy, onWaive, children }: RefusalProps) {
  const t = useText(text)
  const settings = useText(shared)('settings')
  const detail = 'reason' in refusal ? refusal.reason : 'path' in refusal && refusal.path
  const waiver = WAIVERS[refusal.kind]
  return (
    <>
      <div>{t(refusal.kind)}</div>
      {detail && <pre className="dshx-pre">{detail}</pre>}
      {refusal.kind === 'check_cannot_run' && refusal.blame && <Warnings of={[refusal.blame]} />}
      <div>{t(`${refusal.kind}.mend`, { settings })}</div>
      <div className="dshx-row">
        {children}
        {waiver && onWaive && (
          <Button
            variant={waiver === 'sandbox' ? 'danger' : 'outline'}
            guarded
            disabled={busy}
            onClick={() => onWaive(waiver)}
          >
            {t(waiver)}
          </Button>
        )}
      </div>
    </>
  )
}
