import { type ChildProcess, spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { fill, messageOf, type Status, statusText } from '../status'
import { findExecutable, version } from './installation'
import { type Handlers, Peer } from './rpc'

const START_SECONDS = 30
const STOP_MS = 15_000
const MINUTE_MS = 60_000
/** After more deaths than this, restarting at once does not help, so it waits a minute. */
const MAX_DEATHS_PER_MINUTE = 20

interface Hello {
  version: string
  problem: string | null
}

interface Running {
  child: ChildProcess
  peer: Peer
  exited: Promise<void>
}

/** A time limit that stands still while DSH is too busy to read an answer, as it is when it boots. */
function afterTicks(seconds: number): AbortSignal {
  const limit = new AbortController()
  const count = async () => {
    for (let tick = 0; tick < seconds; tick++) await delay(1000, undefined, { ref: false })
    limit.abort(new Error(`no answer in ${seconds} s`))
  }
  void count()
  return limit.signal
}

/** Keeps one `dshx plugin serve` running, and says why when it cannot. */
export class Sidecar {
  status: Status = { kind: 'starting' }
  /** Settles, never rejecting, when the current attempt to start is over. */
  ready: Promise<void> = Promise.resolve()
  readonly handlers: Handlers = {}
  /** Called on each change of `status`. A sidecar that became active knows no session yet. */
  readonly watchers = new Set<() => void>()
  private running?: Running
  private deaths: number[] = []
  private stopping = false

  constructor(private readonly variables: Record<string, string>) {}

  start(): void {
    this.ready = this.launch().then((status) => this.report(status))
  }

  report(status: Status): void {
    if (this.stopping) return
    this.status = status
    if (status.kind !== 'active') console.error(fill(statusText[status.kind], status))
    for (const watcher of this.watchers) watcher()
  }

  /** Closes stdin, on which the sidecar ends its agents, saves and exits. */
  async stop(): Promise<void> {
    this.stopping = true
    const running = this.running
    if (!running) return
    running.child.stdin?.end()
    await Promise.race([running.exited, delay(STOP_MS, undefined, { ref: false })])
    running.child.kill('SIGKILL')
  }

  async request<Result>(method: string, params: object, signal?: AbortSignal): Promise<Result> {
    await this.ready
    if (this.status.kind !== 'active' || !this.running) {
      throw new Error(fill(statusText[this.status.kind], this.status))
    }
    return this.running.peer.request(method, params, signal)
  }

  /** For hooks, which must never fail the user's turn: any failure is "no opinion". */
  ask<Result>(method: string, params: object, signal?: AbortSignal): Promise<Result | null> {
    return this.request<Result>(method, params, signal).catch(() => null)
  }

  /** Queues behind `ready` like a request, so that the two keep their order. */
  notify(method: string, params: object): void {
    // A rejection that nobody handles would end DSH.
    this.ready
      .then(() => this.running?.peer.notify(method, params))
      .catch((error) => console.error(`dshx: ${messageOf(error)}`))
  }

  private async launch(): Promise<Status> {
    const executable = findExecutable()
    if (executable === undefined) return { kind: 'missing', version }
    if (this.deaths.length > MAX_DEATHS_PER_MINUTE) {
      setTimeout(() => this.stopping || this.restart(), MINUTE_MS).unref()
      return { kind: 'failed', executable, reason: 'it keeps exiting' }
    }
    let child: ChildProcess | undefined
    try {
      const running = this.spawn(executable)
      child = running.child
      const { version: found, problem } = await running.peer.request<Hello>(
        'hello',
        {},
        afterTicks(START_SECONDS),
      )
      if (problem) console.error(`dshx ignores its settings: ${problem}`)
      if (found === version)
        return { kind: 'active', executable, version, restartedAt: this.deaths.at(-1) ?? null }
      child.kill('SIGKILL')
      return { kind: 'mismatch', executable, found, version }
    } catch (error) {
      if (child?.signalCode && !this.stopping) {
        this.noteDeath()
        return this.launch()
      }
      child?.kill('SIGKILL')
      return { kind: 'failed', executable, reason: messageOf(error) }
    }
  }

  private spawn(executable: string): Running {
    const child = spawn(executable, ['plugin', 'serve'], {
      cwd: homedir(),
      env: { ...process.env, ...this.variables },
      stdio: ['pipe', 'pipe', 'inherit'],
      // In a group of its own, Ctrl-C at DSH's terminal reaches it as an orderly end of input.
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    const peer = new Peer(child.stdout, child.stdin, this.handlers)
    const exited = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(error.message))
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`))
    }).then((how) => {
      peer.close(new Error(`dshx stopped unexpectedly: ${how}`))
      this.running = undefined
      if (this.status.kind === 'active' && !this.stopping) this.restart()
    })
    this.running = { child, peer, exited }
    return this.running
  }

  private restart(): void {
    this.noteDeath()
    this.status = { kind: 'starting' }
    this.start()
  }

  private noteDeath(): void {
    if (this.deaths.length === 0) console.error(statusText.restarted)
    this.deaths = [...this.deaths.filter((time) => Date.now() - time < MINUTE_MS), Date.now()]
  }
}
