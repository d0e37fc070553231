// A guarded button ignores a click that comes just as the layout moves it under the pointer.
// A person then clicks again, and so do these steps. `page.mouse` still clicks only once.
import assert from 'node:assert/strict'

const TRIES = 3

export const rememberClicks = (context) =>
  context.addInitScript(() => addEventListener('click', (event) => (window.lastClick = event), true))

const wasIgnored = (page) =>
  page.evaluate(() => window.lastClick?.defaultPrevented && window.lastClick.target.matches('.dshx-button'))

/** Changes `click` for the locators of every page. */
export async function repeatIgnoredClicks(browser) {
  const page = await browser.newPage()
  const locators = Object.getPrototypeOf(page.locator('body'))
  await page.close()
  const { click } = locators
  locators.click = async function (options) {
    for (let tries = 0; tries < TRIES; tries++) {
      await click.call(this, options)
      if (options?.trial || !(await wasIgnored(this.page()))) return
      // A click that has to wait scrolls to and fro, which slides the button under the pointer anew.
      await this.and(this.page().locator(':not([aria-disabled=true])')).waitFor()
    }
    assert.fail(`${this} ignores clicks`)
  }
}
