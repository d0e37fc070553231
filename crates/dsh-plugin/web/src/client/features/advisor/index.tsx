import { defineFeature, translate } from '../../frame'
import { addSettingsTab } from '../settings'
import { CommandAnswer } from './answer'
import { advisedRows, FinalAdvice, StepAdvice } from './chat'
import { AdvisorButton } from './panel'
import { AdvisorTab } from './settings'
import css from './style.css'
import { text } from './text'

export default defineFeature({
  name: 'advisor',
  css,
  setup(ui) {
    const entry = { id: 'dshx-advisor', order: 50 }
    // Among the header's `actions`, it would slide under DSH's menu in a narrow window.
    ui.slot('conversation.session.header.utilities', { ...entry, order: 40 }, AdvisorButton)
    // A session has no header before its first message.
    ui.slot('conversation.hero.options', entry, AdvisorButton)
    ui.slot('conversation.input.dock', entry, CommandAnswer)
    ui.slot('conversation.chat.turnTail', entry, FinalAdvice)
    ui.rowNode('dshx-advice', advisedRows, StepAdvice)
    addSettingsTab({ id: 'advisor', order: 30, label: () => translate(text)('advisor'), Content: AdvisorTab })
  },
})
