import { statusText } from '../../../status'
import { dictionary } from '../../frame'

export const text = dictionary(
  {
    ...statusText,
    settings: 'dshx ignores its settings file until this is mended: {problem}',
    dismiss: 'Dismiss',
  },
  {
    starting: 'dshx 正在启动。',
    active: 'dshx {version} 运行自 {executable}。',
    restarted: 'dshx 意外停止，已自动重启。当时正在运行的任务已中断。',
    missing: 'dshx 未启用：找不到 dshx 可执行文件。请把 dshx {version} 加入 PATH，然后重启 DSH。',
    mismatch:
      'dshx 未启用：{executable} 的版本是 {found}，而插件版本是 {version}。请运行 `dshx plugin install` 或安装相同版本的可执行文件，然后重启 DSH。',
    unsupported: 'dshx 未启用：它支持 DSH 0.2.1 及之后的 0.2 版本，当前为 DSH {found}。',
    failed: 'dshx 未启用：{executable} 无法启动（{reason}）。请运行 `dshx doctor`。',
    settings: '修正以下问题之前，dshx 不会使用设置文件：{problem}',
    dismiss: '知道了',
  },
)
