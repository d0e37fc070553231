import { defineFeature, translate } from '../../frame'
import { addSettingsTab } from '../settings'
import { HeaderPanel } from './panel'
import { TurnAdvice } from './runs'
import { AdvisorTab } from './settings'
import css from './style.css'
import { text } from './text'

export default defineFeature({
  name: 'advisor',
  css,
  setup(ui) {
    ui.slot('conversation.session.header.actions', { id: 'dshx-advisor', order: 50 }, HeaderPanel)
    ui.turnNode('dshx-advice', TurnAdvice)
    addSettingsTab({ id: 'advisor', order: 30, label: () => translate(text)('advisor'), Content: AdvisorTab })
  },
})
