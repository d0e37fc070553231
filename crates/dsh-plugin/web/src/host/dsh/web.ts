// Endpoints on DSH's web server, all for its owner alone.
import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { type Dsh, service } from './adapter'
import type { Peer } from './api'

export interface Endpoint {
  path: string
  method: 'GET' | 'POST'
  /** Must not reject. */
  answer(request: Request): Promise<Response>
}

/** DSH checks these itself. */
export function serveEndpoints(dsh: Dsh, endpoints: Endpoint[]): void {
  dsh.withServices('pages', ['connection', 'webServer'], (scope) => {
    for (const { path, method, answer } of endpoints) {
      const route = { path, methods: [method], requestBody: 'buffered' as const, fetch: answer }
      service(scope, 'connection').fetch.register(route)
    }
  })
}

export interface SocketServer {
  accept(request: IncomingMessage, socket: Duplex): void
  close(): void
}

const isOwner = (peer?: Peer) => peer?.principal.kind === 'owner'

export function serveSocket(dsh: Dsh, path: string, server: SocketServer): void {
  dsh.withServices('pushes', ['connection', 'webServer'], (scope) => {
    // Not every DSH checks an upgrade for us, and none asks that it comes from the owner.
    const refusalOf = async (request: IncomingMessage, admitted?: Peer) => {
      if (admitted) return isOwner(admitted) ? null : 403
      const { rejection, peer } = await service(scope, 'connection').admit(request)
      return rejection ?? (isOwner(peer) ? null : 403)
    }
    const handler = async (request: IncomingMessage, socket: Duplex, _head: unknown, admitted?: Peer) => {
      socket.on('error', () => socket.destroy())
      const refusal = await dsh.attemptAsync('pushes', () => refusalOf(request, admitted))
      if (refusal === null) server.accept(request, socket)
      else socket.end(`HTTP/1.1 ${refusal ?? 503} Refused\r\nConnection: close\r\n\r\n`)
    }
    const dispose = service(scope, 'webServer').registerUpgrade({ path, handler })
    scope.effect(() => () => {
      server.close()
      dispose()
    })
  })
}
