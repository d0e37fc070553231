// Expert consultation: the composer's toggle, the status bar, the chat's cards and the settings tab.
import type { ConsultCard } from '../../../generated'
import { defineFeature } from '../../frame'
import { Card } from './card'
import { StatusBar } from './status'
import css from './style.css'
import { Toggle } from './toggle'

export default defineFeature({
  name: 'consult',
  css,
  setup(ui) {
    ui.slot('conversation.input.left', { id: 'dshx-consult', order: 50 }, Toggle)
    ui.slot('conversation.input.dock', { id: 'dshx-consult', order: 50 }, StatusBar)
    ui.resultNode('dshx-consult', (meta) => meta.dshxConsult as ConsultCard | undefined, Card)
  },
})
