import { randomUUID } from 'node:crypto'
import type { Note } from '../../generated'
import type { Block, Message } from './api'

export function message(text: string, source: Message['source'], attachments: Block[] = []): Message {
  return { id: randomUUID(), role: 'user', content: [...attachments, { type: 'text', text }], source }
}

export function noteMessage({ text, summary }: Note): Message {
  return message(text, {
    kind: 'plugin:dshx',
    ...(summary && { form: 'notice', summary }),
  })
}

export const isFromUser = (message: Message) => message.source?.kind === 'user'

/** The visible text of a message, without reasoning, calls or attachments. */
export function textOf(content: Block[]): string {
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
}
