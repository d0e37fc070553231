// DSH's hooks, each forwarded only for the sessions where the sidecar asked for it.
import type { Subscription } from '../generated'
import { type Dsh, installHooks } from './dsh'
import type { Sessions } from './sessions'
import type { Sidecar } from './sidecar'

export function forwardHooks(dsh: Dsh, sidecar: Sidecar, sessions: Sessions): void {
  function ask<Result>(
    id: string,
    isWanted: (subscription: Subscription) => boolean,
    hook: () => object,
    signal: AbortSignal,
  ) {
    const { session, subscription } = sessions.get(id) ?? {}
    if (!subscription || !isWanted(subscription)) return undefined
    return sidecar.ask<Result>('session', { ...hook(), session }, signal)
  }

  installHooks(dsh, {
    beforeTool: (id, call, signal) =>
      ask(
        id,
        (wants) => wants.pre_execute.includes(call.name),
        () => ({ hook: 'pre_execute', call }),
        signal,
      ),
    beforeStep: (id, step, signal) =>
      ask(
        id,
        (wants) => wants.pre_step,
        () => ({ hook: 'pre_step', step: step() }),
        signal,
      ),
    beforeStop: (id, turn, signal) =>
      ask(
        id,
        (wants) => wants.turn_stopping,
        () => ({ hook: 'turn_stopping', turn }),
        signal,
      ),
    stopped: (id) => sidecar.notify('session.stopped', [id]),
    takesOver: (id) => sessions.get(id)?.subscription?.take_over ?? false,
    takeOver: (id, prompt, signal) =>
      sidecar.request('session', { hook: 'take_over', session: sessions.get(id)?.session, prompt }, signal),
  })
}
