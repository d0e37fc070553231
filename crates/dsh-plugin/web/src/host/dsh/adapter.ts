// The one way into DSH. Whatever DSH calls back runs under an ability, and a throw costs that
// ability, never the user's turn.
import type { Ability, Loss } from '../../generated'
import { messageOf } from '../../status'
import type { Agent, Context, Events, Services } from './api'
import { isOfAgent, unmet } from './needs'

/** A service that the work cannot do without. */
export function service<Name extends keyof Services>(scope: Context, name: Name): Services[Name] {
  const found = scope.get(name)
  if (!found) throw new Error(`this DSH has no ${name} service`)
  return found
}

type Waterfall = 'agent/pre-step' | 'tools/pre-execute'
type Plain = Exclude<keyof Events, Waterfall>
type Arguments<Name extends Waterfall> =
  Parameters<Events[Name]> extends [...infer Before, unknown] ? Before : never
type Decision<Name extends Waterfall> = Awaited<ReturnType<Events[Name]>>
type Maybe<Value> = Promise<Value | undefined>

export class Dsh {
  /** Each ability that is gone until DSH loads the plugin again, with the first cause. */
  readonly losses: Loss[] = []
  onLoss = () => {}
  /** Settles, never rejecting, when DSH has started and its services are tested. */
  readonly checked: Promise<void>
  private hasCheckedAgent = false
  private isUnloaded = false

  constructor(readonly ctx: Context) {
    ctx.effect(() => () => {
      this.isUnloaded = true
    })
    // Until DSH has started, a service that is absent may yet come.
    const started = async () => ctx.get('loader')?.await()
    const check = () => this.check((need) => !isOfAgent(need))
    this.checked = started().then(check, check)
  }

  get home(): string | undefined {
    return this.ctx.get('profileContext')?.home
  }

  /** Runs `start` now, and what it returns when the plugin is unloaded. */
  whileLoaded(start: () => () => unknown): void {
    this.ctx.effect(start)
  }

  /** Offers a service of ours to other plugins. */
  provide(name: string, provided: object): void {
    this.ctx.provide(name, provided)
  }

  has(ability: Ability): boolean {
    return !this.losses.some((loss) => loss.ability === ability)
  }

  /** Throws the cause if the ability is lost. */
  require(ability: Ability): void {
    const loss = this.losses.find((loss) => loss.ability === ability)
    if (loss) throw new Error(`dshx cannot do this in this DSH: ${loss.cause}`)
  }

  lose(ability: Ability, cause: unknown): void {
    if (this.isUnloaded || !this.has(ability)) return
    this.losses.push({ ability, cause: messageOf(cause) })
    this.onLoss()
  }

  checkAgent(agent: Agent): void {
    if (this.hasCheckedAgent) return
    this.hasCheckedAgent = true
    this.check(isOfAgent, agent)
  }

  /** The result of `work`, or nothing if the ability is lost, before or by this work. */
  attempt<Result>(ability: Ability, work: () => Result): Result | undefined {
    try {
      return this.has(ability) ? work() : undefined
    } catch (error) {
      this.lose(ability, error)
      return undefined
    }
  }

  async attemptAsync<Result>(ability: Ability, work: () => Result | Promise<Result>): Maybe<Result> {
    try {
      return this.has(ability) ? await work() : undefined
    } catch (error) {
      this.lose(ability, error)
      return undefined
    }
  }

  /** Runs `work` whenever these services are there. What it registers goes when they do. */
  withServices(ability: Ability, names: (keyof Services)[], work: (scope: Context) => void): void {
    const start = (scope: Context) => {
      this.check((need) => names.some((name) => need.startsWith(`${name}.`)))
      this.attempt(ability, () => work(scope))
    }
    this.attempt(ability, () => this.ctx.inject(names, start))
  }

  /** Listens to an event that has no result. DSH may wait for the listener. */
  on<Name extends Plain>(
    ability: Ability,
    name: Name,
    listener: (...args: Parameters<Events[Name]>) => unknown,
  ): void {
    this.listen(ability, name, async (...args) => {
      await this.attemptAsync(ability, () => listener(...(args as Parameters<Events[Name]>)))
    })
  }

  /** Lets `decide` answer in place of DSH and the later listeners. Nothing means that they do. */
  before<Name extends Waterfall>(
    ability: Ability,
    name: Name,
    decide: (...args: Arguments<Name>) => Maybe<Decision<Name>>,
  ): void {
    this.around(ability, name, async (next, args) => {
      const decision = await this.attemptAsync(ability, () => decide(...(args as Arguments<Name>)))
      return decision ?? next()
    })
  }

  /** Lets `amend` change what DSH and the later listeners decided. Nothing leaves it as it is. */
  after<Name extends Waterfall>(
    ability: Ability,
    name: Name,
    amend: (decision: Decision<Name>, ...args: Arguments<Name>) => Maybe<Decision<Name>>,
  ): void {
    this.around(ability, name, async (next, args) => {
      const decision = (await next()) as Decision<Name>
      const amended = await this.attemptAsync(ability, () => amend(decision, ...(args as Arguments<Name>)))
      return amended ?? decision
    })
  }

  /** `listener` must not throw, but lets through what `next` throws: that is DSH's own failure. */
  around(
    ability: Ability,
    name: keyof Events,
    listener: (next: () => unknown, args: unknown[]) => unknown,
  ): void {
    this.listen(ability, name, (...args) => {
      const next = args.pop()
      if (typeof next === 'function') return listener(() => next(), args)
      return this.lose(ability, `${name} has changed its form`)
    })
  }

  private listen(ability: Ability, name: keyof Events, listener: (...args: unknown[]) => unknown): void {
    this.attempt(ability, () => this.ctx.on(name, listener as never))
  }

  private check(select: (need: string) => boolean, agent?: Agent): void {
    const owners = (name: string) => {
      if (name === 'agent') return agent
      return name === 'session' ? agent?.session : this.ctx.get(name as keyof Services)
    }
    for (const [ability, need] of unmet(select, owners)) this.lose(ability, `${need} is missing`)
  }
}
