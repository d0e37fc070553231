import { dictionary } from './locale'

export const text = dictionary(
  {
    failed: 'This part of dshx failed. Reload the page to try again.',
    close: 'Close',
    copy: 'Copy',
    copied: 'Copied',
    footnotes: 'Footnotes',
    effort: 'Effort of {label}',
    defaultEffort: 'Default effort',
  },
  {
    failed: 'dshx 的这一部分出错了，请刷新页面重试。',
    close: '关闭',
    copy: '复制',
    copied: '已复制',
    footnotes: '脚注',
    effort: '{label}的推理强度',
    defaultEffort: '默认强度',
  },
)
