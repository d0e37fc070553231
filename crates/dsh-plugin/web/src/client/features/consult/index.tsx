// Expert consultation: the composer's toggle, the status bar, the chat's cards and the settings tab.
import { defineFeature, translate } from '../../frame'
import { addSettingsTab } from '../settings'
import { Card, cardOf } from './card'
import { ConsultTab } from './settings/tab'
import { StatusBar } from './status'
import css from './style.css'
import { text } from './text'
import { Toggle } from './toggle'

export default defineFeature({
  name: 'consult',
  css,
  setup(ui) {
    ui.slot('conversation.input.left', { id: 'dshx-consult', order: 50 }, Toggle)
    ui.slot('conversation.input.dock', { id: 'dshx-consult', order: 50 }, StatusBar)
    ui.resultNode('dshx-consult', cardOf, Card)
    addSettingsTab({ id: 'consult', order: 20, label: () => translate(text)('title'), Content: ConsultTab })
  },
})
