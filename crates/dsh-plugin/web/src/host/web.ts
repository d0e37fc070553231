// The web client's three endpoints, all behind DSH's own authentication.
import { createReadStream } from 'node:fs'
import { rm } from 'node:fs/promises'
import { Readable } from 'node:stream'
import type { Download } from '../generated'
import { messageOf } from '../status'
import type { Context } from './dsh'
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

export function serveWeb(ctx: Context, sidecar: Sidecar): void {
  const pages = new Pages()
  const status = () => ({ topic: 'status', value: sidecar.status })
  sidecar.handlers.push = (push: object) => pages.broadcast(push)
  sidecar.watchers.add(() => pages.broadcast(status()))

  ctx.inject(['connection', 'webServer'], (web) => {
    const route = (path: string, method: string, answer: (request: Request) => Promise<Response>) =>
      web.connection.fetch.register({
        path: `/api/dshx/${path}`,
        methods: [method],
        requestBody: 'buffered',
        fetch: (request) =>
          answer(request).catch((error) => Response.json({ error: messageOf(error) }, { status: 400 })),
      })

    // Not tied to the request's signal: closing a tab must not cut an adoption short.
    route('call', 'POST', async (request) =>
      Response.json({ result: await sidecar.request('call', await request.json()) }),
    )
    route('file', 'GET', async (request) => {
      const call = JSON.parse(new URL(request.url).searchParams.get('call') ?? '{}')
      return attachment(await sidecar.request('download', call))
    })

    web.effect(() => {
      const dispose = web.webServer.registerUpgrade({
        path: '/api/dshx/events',
        handler(request, socket) {
          socket.on('error', () => socket.destroy())
          // Unlike the fetch routes, an upgrade is not checked for us.
          const refusal = web.connection.requestRejection(request)
          if (refusal) socket.end(`HTTP/1.1 ${refusal} Refused\r\nConnection: close\r\n\r\n`)
          else pages.accept(request, socket, status())
        },
      })
      return () => {
        dispose()
        pages.close()
      }
    })
  })
}
