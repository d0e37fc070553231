// DSH's hooks, each forwarded only for the sessions where the sidecar asked for it.
import type { Attention, Watch } from '../generated'
import { type Dsh, installHooks } from './dsh'
import type { Sessions } from './sessions'
import type { Sidecar } from './sidecar'

function watches(watch: Watch, tool: string): boolean {
  return typeof watch === 'object' ? watch.tools.includes(tool) : watch === 'all'
}

export function forwardHooks(dsh: Dsh, sidecar: Sidecar, sessions: Sessions): void {
  function ask<Result>(
    id: string,
    isWanted: (attention: Attention) => boolean,
    hook: () => object,
    signal: AbortSignal,
  ) {
    const { session, attention } = sessions.get(id) ?? {}
    if (!attention || !isWanted(attention)) return undefined
    return sidecar.ask<Result>('session', { ...hook(), session }, signal)
  }

  installHooks(dsh, {
    beforeTool: (id, call, signal) =>
      ask(
        id,
        (wants) => watches(wants.pre_execute, call.name),
        () => ({ hook: 'pre_execute', call }),
        signal,
      ),
    afterTool: (id, call, result, signal) =>
      ask(
        id,
        (wants) => watches(wants.post_execute, call.name),
        () => ({ hook: 'post_execute', call, result: result() }),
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
    takesOver: (id) => sessions.get(id)?.attention?.take_over ?? false,
    takeOver: (id, prompt, signal) =>
      sidecar.request('session', { hook: 'take_over', session: sessions.get(id)?.session, prompt }, signal),
  })
}
