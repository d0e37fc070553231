// The sending half of a WebSocket server (RFC 6455). DSH hands over the raw socket and has no `ws`.
import { createHash } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'

const HANDSHAKE_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11'
/** A page this far behind is dropped; it reconnects and reads the state afresh. */
const MAX_BACKLOG_BYTES = 16 << 20

function textFrame(text: string): Buffer {
  const body = Buffer.from(text)
  const extra = body.length < 126 ? 0 : body.length < 65_536 ? 2 : 8
  const head = Buffer.alloc(2 + extra)
  head[0] = 0x81
  head[1] = extra === 0 ? body.length : extra === 2 ? 126 : 127
  if (extra === 2) head.writeUInt16BE(body.length, 2)
  if (extra === 8) head.writeBigUInt64BE(BigInt(body.length), 2)
  return Buffer.concat([head, body])
}

export class Pages {
  private readonly sockets = new Set<Duplex>()

  accept(request: IncomingMessage, socket: Duplex, greeting: object): void {
    const key = createHash('sha1').update(`${request.headers['sec-websocket-key']}${HANDSHAKE_GUID}`)
    socket.write(
      'HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n' +
        `Sec-WebSocket-Accept: ${key.digest('base64')}\r\n\r\n`,
    )
    socket.write(textFrame(JSON.stringify(greeting)))
    this.sockets.add(socket)
    // Pages only listen, so the one frame that a page sends is its closing one.
    for (const event of ['data', 'end']) socket.on(event, () => socket.destroy())
    socket.on('close', () => this.sockets.delete(socket))
  }

  broadcast(message: object): void {
    if (this.sockets.size === 0) return
    const frame = textFrame(JSON.stringify(message))
    for (const socket of this.sockets) {
      if (socket.writableLength > MAX_BACKLOG_BYTES) socket.destroy()
      else socket.write(frame)
    }
  }

  close(): void {
    for (const socket of this.sockets) socket.destroy()
  }
}
