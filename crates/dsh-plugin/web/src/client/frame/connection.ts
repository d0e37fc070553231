// Calls to the sidecar and pushes from it. URLs are relative, as DSH may sit under a proxy's prefix.
import type { Calls, Downloads, Pushes } from '../../generated'
import type { Status } from '../../status'
import { Cell } from './cell'
import { language } from './locale'

const RECONNECT_MS = 1000

/** Set anew on each connection and restart, when pushes may have been missed. */
export const status = new Cell<Status>({ kind: 'starting' })
const pushes = new EventTarget()

export async function call<Method extends keyof Calls>(
  method: Method,
  params: Calls[Method]['params'],
): Promise<Calls[Method]['result']> {
  const response = await fetch('api/dshx/call', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ method, params, language: language.value }),
  })
  const body = await response.json().catch(() => ({ error: `HTTP ${response.status}` }))
  if (!response.ok || 'error' in body) throw new Error(body.error)
  return body.result
}

/** For `<a download href>`. */
export function downloadUrl<Method extends keyof Downloads>(
  method: Method,
  params: Downloads[Method],
): string {
  const request = JSON.stringify({ method, params, language: language.value })
  return `api/dshx/file?${new URLSearchParams({ call: request })}`
}

export function onPush<Topic extends keyof Pushes>(topic: Topic, listener: (value: Pushes[Topic]) => void) {
  const receive = (event: Event) => listener((event as CustomEvent<Pushes[Topic]>).detail)
  pushes.addEventListener(topic, receive)
  return () => pushes.removeEventListener(topic, receive)
}

/** DSH Desktop forwards its page's requests but not its sockets, and names the server for those. */
function socketUrl(): string {
  const { __DSH_TRANSPORT__: transport } = globalThis as { __DSH_TRANSPORT__?: { streamBaseUrl?: string } }
  return new URL('api/dshx/events', transport?.streamBaseUrl || document.baseURI).href.replace(/^http/, 'ws')
}

/** Where no socket can be had, this keeps the page working: each new status makes it ask again. */
async function pollStatus(isWanted: () => boolean): Promise<void> {
  const response = await fetch('api/dshx/status')
  const polled = response.ok && (await response.json())
  if (polled && isWanted()) status.set(polled)
}

/** A WebSocket, because event streams use up the browser's six connections with three tabs open. */
export function connect(): () => void {
  let socket: WebSocket
  let retry: ReturnType<typeof setTimeout>
  const open = () => {
    socket = new WebSocket(socketUrl())
    socket.onmessage = ({ data }) => {
      const { topic, value } = JSON.parse(data)
      if (topic === 'status') status.set(value)
      else pushes.dispatchEvent(new CustomEvent(topic, { detail: value }))
    }
    socket.onclose = () => {
      retry = setTimeout(open, RECONNECT_MS)
      pollStatus(() => socket.readyState !== WebSocket.OPEN).catch(() => {})
    }
  }
  open()
  return () => {
    clearTimeout(retry)
    socket.onclose = null
    socket.close()
  }
}
