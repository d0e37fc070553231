import type { ComponentType } from 'react'
import { Boundary } from './boundary'
import { Notice } from './controls'
import type { ChatEvent, ClientContext, SessionProps, SlotOptions } from './dsh'
import { useText } from './locale'
import { text } from './text'

export interface Ui {
  ctx: ClientContext
  /** Puts a component in one of DSH's slots, behind an error boundary. */
  slot<Props extends object>(name: string, options: SlotOptions, component: ComponentType<Props>): void
  /** Shows a component under each logged user or plugin message for which `select` returns data. */
  messageNode<Data>(
    kind: string,
    select: (message: ChatEvent['data']) => Data | undefined,
    component: ComponentType<SessionProps & { node: { id: string; data: Data } }>,
  ): void
  /** The same for a tool's result, by its `meta`. Unlike a tool view, it stays in sight after the turn. */
  resultNode<Data>(
    kind: string,
    select: (meta: Record<string, unknown>) => Data | undefined,
    component: ComponentType<SessionProps & { node: { id: string; data: Data } }>,
  ): void
  /** Shows a component in each turn, above the model's first reply. Its data is the turn's number. */
  turnNode(kind: string, component: ComponentType<SessionProps & { node: { data: number } }>): void
}

export interface Feature {
  name: string
  css?: string
  setup(ui: Ui): void
}

export const defineFeature = (feature: Feature): Feature => feature

function guarded(name: string, work: () => void): void {
  try {
    work()
  } catch (error) {
    console.error(`dshx: ${name} did not load`, error)
  }
}

function Failed() {
  return <Notice tone="error">{useText(text)('failed')}</Notice>
}

export function mount(ctx: ClientContext, { name, css, setup }: Feature): void {
  const ui: Ui = {
    ctx,
    slot<Props extends object>(slot: string, options: SlotOptions, Content: ComponentType<Props>) {
      // biome-ignore lint/correctness/noComponentHookFactories: made once, when the slot is registered
      const Entry = (props: Props) => (
        <Boundary fallback={<Failed />}>
          <Content {...props} />
        </Boundary>
      )
      ctx.slots.inject(slot, () => {
        let dispose = () => {}
        guarded(`${name} in ${slot}`, () => {
          dispose = ctx.slots.register({ name: slot, ...options }, Entry)
        })
        return dispose
      })
    },
    messageNode(kind, select, component) {
      node(
        kind,
        ({ type, data }) => (type === 'user/message' && data.id ? select(data) : undefined),
        component,
      )
    },
    turnNode(kind, component) {
      node(
        kind,
        ({ type, data }) => (type === 'assistant/message' && data.step === 1 ? data.turn : undefined),
        component,
      )
    },
    resultNode(kind, select, component) {
      node(
        kind,
        ({ type, data }) => (type === 'tool/result' ? select(data.meta ?? {}) : undefined),
        component,
      )
    },
  }
  function node<Props extends object>(
    kind: string,
    select: (row: ChatEvent) => unknown,
    component: ComponentType<Props>,
  ) {
    ui.slot('conversation.chat.node', { key: kind }, component)
    ctx.inject(['uiConversation'], (scope) => guarded(kind, () => hangNode(scope, kind, select)))
  }
  guarded(name, () => {
    ctx.effect(() => {
      const style = document.head.appendChild(document.createElement('style'))
      style.textContent = css ?? ''
      return () => style.remove()
    })
    setup(ui)
  })
}

/** Derives nodes from ordinary rows, since a session with a row type of ours would not reopen. */
function hangNode(ctx: ClientContext, kind: string, select: (row: ChatEvent) => unknown): void {
  ctx.effect(() =>
    ctx.uiConversation.events.register({
      kind,
      target: 'chat',
      match: (row) =>
        select(row) === undefined ? null : { id: row.data.id ?? String(row.seq), role: 'start' },
      start: (_, { event }) => ({
        // DSH cannot branch a chat at a reply that has a node after it.
        seq: event.seq + (event.type === 'assistant/message' ? -0.5 : 0.5),
        data: select(event),
      }),
      update: ({ state }) => state,
      buildViewNode: ({ key, id, state, start }) => ({
        key,
        id,
        kind,
        target: 'chat',
        data: state.data,
        anchorSeq: state.seq,
        location: start.location,
        visibility: 'visible',
        // Without it the node is folded away when the turn ends.
        groupTree: 'turn',
      }),
    }),
  )
}
