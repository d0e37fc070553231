// Comparison in the chat: the switch, the bar above the composer, and a round's cards.
import { defineFeature } from '../../frame'
import { Dock, followComposer } from './dock'
import { RoundNode } from './round'
import { ComparisonSwitch } from './setup'
import css from './style.css'

export default defineFeature({
  name: 'chat',
  css,
  setup(ui) {
    followComposer(ui.ctx)
    ui.slot('conversation.input.right', { id: 'dshx-compare', order: 50 }, ComparisonSwitch)
    ui.slot('conversation.input.dock', { id: 'dshx-compare', order: 50 }, Dock)
    ui.messageNode('dshx-round', promptOf, RoundNode)
  },
})

function promptOf(message: { source?: { kind: string }; content?: { text?: string }[] }): string | undefined {
  return message.source?.kind === 'user'
    ? (message.content ?? []).map((block) => block.text ?? '').join('')
    : undefined
}
