import type { ComponentType } from 'react'
import { Boundary } from './boundary'
import type { Cell } from './cell'
import { Notice } from './controls'
import type { ChatEvent, ClientContext, SessionProps, SlotOptions } from './dsh'
import { useText } from './locale'
import { text } from './text'

type Selector<Data> = Readonly<Pick<Cell<(row: ChatEvent) => Data | undefined>, 'value' | 'subscribe'>>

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
  /**
   * The same for any row that the current `selector` picks. Each node splits DSH's group of tool
   * calls, and one after a turn's last reply keeps DSH from branching there, so pick few.
   */
  rowNode<Data>(
    kind: string,
    selector: Selector<Data>,
    component: ComponentType<SessionProps & { node: { data: Data } }>,
  ): void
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
    rowNode(kind, selector, component) {
      ui.slot('conversation.chat.node', { key: kind }, component)
      ctx.inject(['uiConversation'], (scope) =>
        guarded(kind, () => scope.effect(() => hangNodeAnew(scope, kind, selector))),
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
    ctx.inject(['uiConversation'], (scope) =>
      guarded(kind, () => scope.effect(() => hangNode(scope, kind, select))),
    )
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
function hangNode(ctx: ClientContext, kind: string, select: (row: ChatEvent) => unknown): () => void {
  return ctx.uiConversation.events.register({
    kind,
    target: 'chat',
    match: (row) =>
      select(row) === undefined ? null : { id: row.data.id ?? String(row.seq), role: 'start' },
    start: (_, { event }) => ({ seq: event.seq + 0.5, data: select(event) }),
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
  })
}

/** DSH reads its rows again whenever a kind of node is registered. */
function hangNodeAnew(ctx: ClientContext, kind: string, selector: Selector<unknown>): () => void {
  let remove = hangNode(ctx, kind, selector.value)
  const unsubscribe = selector.subscribe(() =>
    guarded(kind, () => {
      remove()
      remove = hangNode(ctx, kind, selector.value)
    }),
  )
  return () => {
    unsubscribe()
    remove()
  }
}
