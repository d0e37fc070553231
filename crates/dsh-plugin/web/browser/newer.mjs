// The page on a later DSH, and as DSH Desktop sets it up.
import assert from 'node:assert/strict'
import { button, isOpen, round } from './chat.mjs'

export async function limitsAreNamedOnce(ui, { version }) {
  const notice = () => ui.page.getByRole('status').filter({ hasText: `not tested with DSH ${version}` })
  await notice().getByText('cannot offer slash commands in this DSH (commands.register is missing)').waitFor()
  await ui.shot('newer-notice')
  await button(notice(), 'Dismiss').click()
  await ui.open()
  await ui.page.getByRole('switch', { name: 'Comparison test', disabled: false }).waitFor()
  assert.equal(await notice().count(), 0)
}

export async function branchKeepsItsCards(ui) {
  const { page } = ui
  await ui.send('Add b.txt')
  await button(round(page), 'Adopt this result').first().click()
  await round(page, 'adopted').waitFor()
  await isOpen(ui)

  const asksForCards = (request) =>
    request.postData()?.includes('"chat.turn"') && request.postDataJSON().params.session !== ui.session
  const asked = page.waitForRequest(asksForCards)
  await page.getByText(/Only an adopted result/).hover()
  await page
    .getByRole('button', { name: /^Branch/, disabled: false })
    .last()
    .click()
  const { round: inherited } = await ui.call('chat.turn', (await asked).postDataJSON().params)
  assert.equal(inherited.state, 'adopted')
  await round(page, 'adopted').waitFor()
}

export async function socketGoesWhereDesktopSays(ui) {
  const { page } = ui
  // Only for the plugin's own socket: DSH's would need the rest of Desktop.
  await page.addInitScript(() => {
    window.WebSocket = class extends WebSocket {
      constructor(url, ...rest) {
        super(url, ...rest)
        if (String(url).includes('/dshx/')) window.dshxSocket = this
      }
    }
  })
  await page.reload()
  await page.waitForFunction(() => window.dshxSocket?.readyState === WebSocket.OPEN)
  const opened = page.waitForEvent('websocket', (socket) => socket.url().includes('/dshx/'))
  await page.evaluate(() => {
    window.__DSH_TRANSPORT__ = { streamBaseUrl: `${location.origin}/desktop/` }
    window.dshxSocket.close()
  })
  assert.equal(new URL((await opened).url()).pathname, '/desktop/api/dshx/events')

  // Nothing answers there, so the page keeps itself fresh by asking.
  await page.waitForResponse((response) => response.url().endsWith('/api/dshx/status') && response.ok())
  await page.waitForRequest((request) => request.postData()?.includes('"chat.state"'))
}
