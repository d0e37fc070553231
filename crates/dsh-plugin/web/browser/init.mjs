import assert from 'node:assert/strict'
import { button, round, setSwitch } from './chat.mjs'

const form = (page) => page.getByRole('dialog', { name: 'Set up' })
const prove = (page) => button(form(page), 'Try it and write dshx.toml')

export async function offered({ page, shot }, { check }) {
  await setSwitch(page, true)
  await button(page, 'Set up').click()
  await form(page).getByText(check).waitFor()
  await shot('init-offer')
}

export async function refused({ page, shot }, { cause }) {
  await prove(page).click()
  await form(page).getByText(cause).waitFor()
  await shot('init-refused')
}

export async function proven({ page, shot }, { check }) {
  await prove(page).click()
  const outcome = await form(page).getByText('Wrote dshx.toml').textContent()
  await form(page)
    .getByRole('textbox', { name: /^Check/ })
    .filter({ hasText: check })
    .waitFor()
  assert.equal(await prove(page).count(), 0)
  await shot('init-proven')
  await page.keyboard.press('Escape')
  return outcome
}

export async function roundUsesItUnasked(ui) {
  await ui.send('Fix the total')
  await button(ui.page, 'Include them and start').click()
  await round(ui.page, 'finished').getByText('Check failed').first().waitFor()
}
