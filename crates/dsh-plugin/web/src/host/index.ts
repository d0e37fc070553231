// The host half of the plugin. It forwards between DSH and `dshx plugin serve`, and decides nothing.
import { fill, statusText } from '../status'
import { serveChildren } from './children'
import type { Context } from './dsh'
import { forwardHooks } from './hooks'
import { dshVersion, isSupported } from './installation'
import { forwardOffer } from './offer'
import { answerQueries } from './queries'
import { Sessions } from './sessions'
import { Sidecar } from './sidecar'
import { serveWeb } from './web'

export const name = 'dshx'
export const inject = ['agents', 'llm', 'sessions', 'systemPrompt', 'tools']

export function apply(ctx: Context): void {
  // This DSH is a candidate, arm or expert that dshx itself started.
  if (process.env.DSHX_NESTED === '1') return

  const sidecar = new Sidecar(ctx.get('profileContext')?.home)
  serveWeb(ctx, sidecar)
  // What `dshx doctor --profile` reads.
  ctx.provide('dshx', {
    async report() {
      await sidecar.ready
      return { ...sidecar.status, message: fill(statusText[sidecar.status.kind], sidecar.status) }
    },
  })

  const dsh = dshVersion()
  if (dsh !== undefined && !isSupported(dsh)) {
    sidecar.report({ kind: 'unsupported', found: dsh })
    return
  }

  ctx.effect(() => {
    sidecar.start()
    return () => sidecar.stop()
  })
  const sessions = new Sessions(ctx, sidecar)
  forwardOffer(ctx, sidecar, sessions)
  forwardHooks(ctx, sidecar, sessions)
  serveChildren(ctx, sidecar, sessions)
  answerQueries(ctx, sidecar, sessions)
}
