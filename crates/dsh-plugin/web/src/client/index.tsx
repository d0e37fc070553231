// The browser half of the plugin. A throw here would take down all of DSH Web, so nothing may.
import { features } from './features'
import { followPointer } from './frame/arming'
import { connect } from './frame/connection'
import type { ClientContext } from './frame/dsh'
import { mount } from './frame/feature'
import { followLocale } from './frame/locale'
import { followSessions } from './frame/sessions'
import css from './frame/style.css'

export const inject = ['slots', 'locale']

export function apply(ctx: ClientContext): void {
  mount(ctx, {
    name: 'frame',
    css,
    setup() {
      ctx.effect(() => followLocale(ctx))
      ctx.effect(connect)
      ctx.effect(followPointer)
      followSessions(ctx)
    },
  })
  for (const feature of features) mount(ctx, feature)
}
