import type { Readable, Writable } from 'node:stream'
import { messageOf } from '../status'

export type Handlers = Record<string, (params: never, signal: AbortSignal) => unknown>

interface Incoming {
  id?: number
  method?: string
  params?: unknown
  result?: unknown
  error?: { message: string }
}

/** One end of a two-way, line-framed JSON-RPC connection. */
export class Peer {
  private nextId = 1
  private closed?: Error
  private readonly awaited = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>()
  private readonly serving = new Map<number, AbortController>()

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly handlers: Handlers,
  ) {
    // Not readline, which also ends a line at U+2028 inside a JSON string.
    let partial = ''
    input.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = chunk.split('\n')
      lines[0] = partial + lines[0]
      partial = lines.pop() ?? ''
      for (const line of lines)
        this.receive(line).catch((error) => console.error(`dshx: ${messageOf(error)}`))
    })
    // The owner learns of a broken pipe from the exit of the process.
    output.on('error', () => {})
  }

  /** Rejects as soon as `signal` aborts, and tells the other end to stop. */
  request<Result>(method: string, params: object, signal?: AbortSignal): Promise<Result> {
    const id = this.nextId++
    let abort = () => {}
    return new Promise<unknown>((resolve, reject) => {
      if (this.closed) throw this.closed
      signal?.throwIfAborted()
      abort = () => {
        this.notify('cancel', { id })
        reject(signal?.reason)
      }
      signal?.addEventListener('abort', abort)
      this.awaited.set(id, { resolve, reject })
      this.send({ id, method, params })
    }).finally(() => {
      this.awaited.delete(id)
      signal?.removeEventListener('abort', abort)
    }) as Promise<Result>
  }

  notify(method: string, params: object): void {
    this.send({ method, params })
  }

  /** Fails what this end waits for and aborts what it does for the other. */
  close(reason: Error): void {
    this.closed = reason
    for (const request of this.awaited.values()) request.reject(reason)
    for (const work of this.serving.values()) work.abort(reason)
  }

  private send(message: object): void {
    if (this.closed) return
    // A lone surrogate is valid in JavaScript but not in Rust.
    const wellFormed = (_: string, value: unknown) =>
      typeof value === 'string' ? value.toWellFormed() : value
    this.output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message }, wellFormed)}\n`)
  }

  private async receive(line: string): Promise<void> {
    const { id, method, params, result, error } = JSON.parse(line) as Incoming
    if (method === undefined) {
      const request = this.awaited.get(id ?? 0)
      return error ? request?.reject(new Error(error.message)) : request?.resolve(result)
    }
    if (method === 'cancel') return this.serving.get((params as { id: number }).id)?.abort()
    const work = new AbortController()
    const handle = async () => {
      const handler = this.handlers[method]
      if (!handler) throw new Error(`unknown method ${method}`)
      return handler(params as never, work.signal)
    }
    if (id === undefined) return void (await handle())
    this.serving.set(id, work)
    try {
      this.send({ id, result: (await handle()) ?? null })
    } catch (failure) {
      this.send({ id, error: { code: -32000, message: messageOf(failure) } })
    } finally {
      this.serving.delete(id)
    }
  }
}
