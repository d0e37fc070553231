// Runs browser steps for the Rust tests: one `{file, name, args}` a line in, one answer a line out.
// A step is an exported `async (ui, args)` of a file in this folder.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { launch } from './chromium.mjs'
import { rememberClicks, repeatIgnoredClicks } from './clicks.mjs'

const { DSHX_SCREENSHOTS } = process.env
const browser = await launch()
process.on('SIGTERM', () => browser.close().finally(() => process.exit()))
await repeatIgnoredClicks(browser)

const ui = {
  url: '',
  page: undefined,
  /** Errors of ours that reached the page. Any of them fails the step. */
  errors: [],

  /** Replaces the page with one in a fresh browser profile, on the same session if there was one. */
  async open({ locale = 'en-US', dark = false, width = 1280, height = 900 } = {}) {
    const storageState = await ui.page?.context().storageState()
    await ui.page?.context().close()
    const colorScheme = dark ? 'dark' : 'light'
    const context = await browser.newContext({
      locale,
      colorScheme,
      viewport: { width, height },
      storageState,
    })
    context.setDefaultTimeout(90_000)
    await rememberClicks(context)
    ui.page = await ui.tab(context)
  },

  /** Another page of the same browser profile. */
  async tab(context = ui.page.context()) {
    const page = await context.newPage()
    page.on('pageerror', (error) => error.stack?.includes('dshx') && ui.errors.push(error.stack))
    page.on(
      'console',
      (line) => line.type() === 'error' && line.text().startsWith('dshx:') && ui.errors.push(line.text()),
    )
    await page.goto(ui.url)
    await page.locator('[data-composer-card]').first().waitFor({ state: 'attached' })
    return page
  },

  composer: () => ui.page.locator('[data-composer-card] [contenteditable=true]').first(),

  async send(text) {
    await ui.composer().fill(text)
    await ui.composer().press('Enter')
  },

  /** Calls the sidecar as the client does. Rejects with its message. */
  async call(method, params = null) {
    const response = await ui.page.request.post(new URL('/api/dshx/call', ui.url).href, {
      data: { method, params },
    })
    const { result, error } = await response.json()
    if (error) throw new Error(error)
    return result
  },

  /** Saves `target/screenshots/NAME.png`. */
  shot: (name, of = ui.page) =>
    of.screenshot({ path: join(DSHX_SCREENSHOTS, `${name}.png`), animations: 'disabled' }),
}

const own = {
  async start(_, { url }) {
    const first = !ui.page
    ui.url = url
    await ui.open()
    // DSH shows a notice once for each home.
    const notice = ui.page.getByRole('button', { name: 'Continue' })
    if (first) await notice.click()
  },
  open: (_, options) => ui.open(options),
  send: (_, { text }) => ui.send(text),
  see: (_, { text }) => ui.page.getByText(text).first().waitFor(),
  call: (_, { method, params }) => ui.call(method, params),
  shot: async (_, { name }) => void (await ui.shot(name)),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { file, name, args } = JSON.parse(line)
  try {
    const steps = file === 'driver' ? own : await import(`./${file}.mjs`)
    const result = await steps[name](ui, args)
    assert.deepEqual([...ui.errors], [])
    console.log(JSON.stringify({ result }))
  } catch (error) {
    ui.errors.length = 0
    const shot = `failed-${file}-${name}`
    await ui.shot(shot).catch(() => {})
    // A CI log has no pictures, and the cause is often an error on the page.
    const shown = await ui.page?.locator('[role=alert]').allInnerTexts().catch(String)
    const alerts = `alerts on the page: ${JSON.stringify(shown)}`
    console.log(
      JSON.stringify({ error: `${error.stack}\n${alerts}\nsee ${join(DSHX_SCREENSHOTS, shot)}.png` }),
    )
  }
}
await browser.close()
