import { MarkdownText } from '@deepseek-ai/dsh-client-ui-primitives'
import { useMemo } from 'react'
import { Boundary } from './boundary'
import { useText } from './locale'
import { text as frameText } from './text'

/** A model's text, rendered as DSH renders it, or plain if that fails. */
export function Markdown({ text }: { text: string }) {
  const t = useText(frameText)
  const labels = useMemo(
    () => ({ code: { copyLabel: t('copy'), copiedLabel: t('copied') }, footnotes: t('footnotes') }),
    [t],
  )
  return (
    <div className="dshx-markdown">
      <Boundary fallback={<pre className="dshx-pre">{text}</pre>}>
        <MarkdownText text={text} labels={labels} />
      </Boundary>
    </div>
  )
}
