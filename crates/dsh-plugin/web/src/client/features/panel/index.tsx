// The Compare panel: its entry in the sidebar, its page, and the way to it from a session.
import { Button, type ClientContext, defineFeature, type SessionProps, translate, useText } from '../../frame'
import { Page } from './page'
import { tidySidebar } from './sidebar'
import { go, panel, picked } from './state'
import css from './style.css'
import { text } from './text'

const PANEL = 'dshx-compare'

let layout: ClientContext['layout'] | undefined

function Icon() {
  return (
    <svg width="16" height="16" viewBox="0 0 16 16" fill="none" stroke="currentColor" aria-hidden="true">
      <rect x="1.75" y="6.25" width="4.75" height="7.5" rx="1.25" strokeWidth="1.2" />
      <rect x="9.5" y="2.25" width="4.75" height="11.5" rx="1.25" strokeWidth="1.2" />
    </svg>
  )
}

function CompareWith({ sessionId: id, useSessions }: SessionProps) {
  const t = useText(text)
  const title = useSessions((list) => list.byId[id]?.displayTitle) ?? id
  const open = () => {
    picked.set({ baseline: { id, title } })
    go('sessions')
    layout?.selectPanel(PANEL)
  }
  return (
    <Button variant="ghost" aria-label={t('compareWith')} onClick={open}>
      <Icon />
      <span className="dshx-header-label">{t('compareWith')}</span>
    </Button>
  )
}

function reopen(): () => void {
  const timer = setTimeout(() => {
    try {
      layout?.selectPanel(PANEL)
    } catch (error) {
      console.warn('dshx: the Compare panel did not open again', error)
    }
  })
  return () => clearTimeout(timer)
}

export default defineFeature({
  name: 'panel',
  css,
  setup(ui) {
    ui.slot('main', { key: PANEL }, Page)
    ui.ctx.inject(['layout'], (scope) => {
      layout = scope.layout
      // DSH starts in the chat, also after a reload, and refuses a panel until its slot has one.
      if (panel.value.isOpen) scope.effect(() => reopen())
    })
    tidySidebar(ui.ctx)
    ui.slot('sidebar.panellist', { id: PANEL, order: 50, label: () => translate(text)('title') }, Icon)
    ui.slot('conversation.session.header.utilities', { id: PANEL, order: 50 }, CompareWith)
  },
})
