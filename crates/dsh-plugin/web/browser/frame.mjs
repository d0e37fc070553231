import assert from 'node:assert/strict'
import { request } from 'node:http'

export async function everyRouteNeedsSigningIn(ui) {
  const status = (path, method, headers) =>
    new Promise((resolve, reject) => {
      const answered = (response, socket) => {
        ;(socket ?? response).destroy()
        resolve(response.statusCode)
      }
      request(new URL(`/api/dshx/${path}`, ui.url), { method, headers })
        .on('response', answered)
        .on('upgrade', answered)
        .on('error', reject)
        .end(method === 'POST' ? '{"method":"routes"}' : undefined)
    })
  const cookie = (await ui.page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ')
  const upgrade = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
  }
  const routes = [
    ['call', 'POST', {}, 200],
    ['file', 'GET', {}, 400],
    ['events', 'GET', upgrade, 101],
  ]
  for (const [path, method, headers, signedIn] of routes) {
    assert.equal(await status(path, method, headers), 401, path)
    assert.equal(
      await status(path, method, { ...headers, cookie, origin: 'http://other.invalid' }),
      403,
      path,
    )
    assert.equal(await status(path, method, { ...headers, cookie }), signedIn, path)
  }
}
