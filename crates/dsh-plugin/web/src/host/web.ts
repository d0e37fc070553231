// The web client's endpoints, all behind DSH's own authentication.
import { createReadStream } from 'node:fs'
import { rm } from 'node:fs/promises'
import { Readable } from 'node:stream'
import type { Download } from '../generated'
import { messageOf } from '../status'
import { type Dsh, type Endpoint, serveEndpoints, serveSocket } from './dsh'
import type { Health } from './health'
import type { Sidecar } from './sidecar'
import { Pages } from './socket'

function attachment({ path, name, mime }: Download): Response {
  const file = createReadStream(path).on('close', () => rm(path, { force: true }).catch(() => {}))
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (c) => `%${c.charCodeAt(0).toString(16)}`)
  return new Response(Readable.toWeb(file) as ReadableStream, {
    headers: {
      'content-type': mime,
      'content-disposition': `attachment; filename*=UTF-8''${encoded}`,
      // A model wrote these bytes: they must never run as a page of DSH's origin.
      'content-security-policy': 'sandbox',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    },
  })
}

function endpoint(name: string, method: Endpoint['method'], answer: Endpoint['answer']): Endpoint {
  const failed = (error: unknown) => Response.json({ error: messageOf(error) }, { status: 400 })
  return { path: `/api/dshx/${name}`, method, answer: (request) => answer(request).catch(failed) }
}

export function serveWeb(dsh: Dsh, sidecar: Sidecar, health: Health): void {
  const pages = new Pages()
  const status = () => ({ topic: 'status', value: health.status })
  sidecar.handlers.push = (push: object) => pages.broadcast(push)
  health.watchers.add(() => pages.broadcast(status()))

  serveEndpoints(dsh, [
    // Not tied to the request's signal: closing a tab must not cut an adoption short.
    endpoint('call', 'POST', async (request) =>
      Response.json({ result: await sidecar.request('call', await request.json()) }),
    ),
    endpoint('file', 'GET', async (request) => {
      const call = JSON.parse(new URL(request.url).searchParams.get('call') ?? '{}')
      return attachment(await sidecar.request('download', call))
    }),
    endpoint('status', 'GET', async () => Response.json(health.status)),
  ])
  serveSocket(dsh, '/api/dshx/events', {
    accept: (request, socket) => pages.accept(request, socket, status()),
    close: () => pages.close(),
  })
}
