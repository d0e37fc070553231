// The host half of the plugin. It forwards between DSH and `dshx plugin serve`, and decides nothing.
import { serveChildren } from './children'
import { type Context, Dsh, dshVersion, isTooOld, isUntested, loadedVariables } from './dsh'
import { Health } from './health'
import { forwardHooks } from './hooks'
import { forwardOffer } from './offer'
import { answerQueries } from './queries'
import { Sessions } from './sessions'
import { Sidecar } from './sidecar'
import { serveWeb } from './web'

// No `inject`: if DSH renamed a service, the plugin would wait for ever and say nothing.
export const name = 'dshx'

export function apply(ctx: Context): void {
  // This DSH is a candidate, arm or expert that dshx itself started.
  if (process.env.DSHX_NESTED === '1') return

  const dsh = new Dsh(ctx)
  const version = dshVersion()
  const sidecar = new Sidecar({
    ...(dsh.home && { DSH_HOME: dsh.home }),
    DSHX_FROM_DOTENV: loadedVariables(dsh.home).join(' '),
  })
  const health = new Health(dsh, sidecar, version && isUntested(version) ? version : null)
  serveWeb(dsh, sidecar, health)
  dsh.provide('dshx', { report: () => health.report() })
  if (version && isTooOld(version)) {
    sidecar.report({ kind: 'unsupported', found: version })
    return
  }

  dsh.whileLoaded(() => {
    sidecar.start()
    return () => sidecar.stop()
  })
  const sessions = new Sessions(dsh, sidecar, serveChildren(dsh, sidecar))
  forwardOffer(dsh, sidecar, sessions)
  forwardHooks(dsh, sidecar, sessions)
  answerQueries(dsh, sidecar, sessions)
}
