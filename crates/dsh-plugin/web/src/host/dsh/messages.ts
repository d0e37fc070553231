import { randomUUID } from 'node:crypto'
import type { Note } from '../../generated'
import type { Block, Message } from './api'

export function message(text: string, source: Message['source']): Message {
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

export function noteMessage({ text, summary }: Note): Message {
  return message(text, {
    kind: 'plugin:dshx',
    ...(summary && { form: 'notice', summary }),
  })
}

/** The visible text of a message, without reasoning, calls or attachments. */
export function textOf(content: Block[]): string {
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
}
