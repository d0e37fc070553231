// What this DSH keeps dshx from doing. Each thing is said once in the log, and shown on the page.
import type { Limit } from '../generated'
import { failureText, fill, limitText, type Status, statusText } from '../status'
import type { Dsh } from './dsh'
import type { Sidecar } from './sidecar'

export class Health {
  /** Called on each change of `status`. */
  readonly watchers = new Set<() => void>()
  private limits: Limit[] = []
  private failedFeatures: string[] = []
  private told: Promise<void> = Promise.resolve()

  constructor(
    private readonly dsh: Dsh,
    private readonly sidecar: Sidecar,
    private readonly untestedDsh: string | null,
  ) {
    if (untestedDsh) console.error(fill(statusText.untested, { untestedDsh }))
    dsh.onLoss = () => this.tellSidecar()
    sidecar.handlers['feature.failed'] = ([feature]: [string]) => {
      console.error(failureText(feature))
      this.failedFeatures.push(feature)
      this.changed()
    }
    sidecar.watchers.add(() => {
      this.failedFeatures = []
      // A sidecar that has just started knows of no loss.
      if (dsh.losses.length > 0) this.tellSidecar()
      this.changed()
    })
  }

  get status(): Status {
    const { status } = this.sidecar
    if (status.kind !== 'active') return status
    const { untestedDsh, limits, failedFeatures } = this
    return { ...status, untestedDsh, limits, failedFeatures }
  }

  /** What `dshx doctor --profile` reads. */
  async report(): Promise<object> {
    await Promise.all([this.sidecar.ready, this.dsh.checked])
    await this.told
    const { status, untestedDsh } = this
    const lines = [
      fill(statusText[status.kind], status),
      ...(untestedDsh ? [fill(statusText.untested, { untestedDsh })] : []),
      ...this.limits.map((limit) => limitText(limit)),
    ]
    return { ...status, message: lines.join('\n') }
  }

  /** It answers with the features that it has turned off for each loss. */
  private tellSidecar(): void {
    this.told = this.sidecar.ask<Limit[]>('losses', this.dsh.losses).then((limits) => {
      if (!limits) return
      for (const limit of limits.slice(this.limits.length)) console.error(limitText(limit))
      if (limits.length > this.limits.length) this.limits = limits
      this.changed()
    })
  }

  private changed(): void {
    for (const watcher of this.watchers) watcher()
  }
}
