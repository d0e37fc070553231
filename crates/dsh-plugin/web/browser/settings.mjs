import assert from 'node:assert/strict'
import { button } from './chat.mjs'
import { fitsEveryWidth } from './widths.mjs'

export async function openSettings({ page }, tab) {
  await page.getByRole('button', { name: /Account menu|账[号户]菜单/ }).click()
  await page.getByRole('menuitem', { name: /Settings|设置/ }).click()
  await button(page, 'dshx').click()
  await page.getByRole('tab', { name: tab }).click()
}

export async function save({ page }) {
  await button(page, 'Save').click()
  await page.getByText('Saved.', { exact: true }).waitFor()
}

export async function refuseThenSaveATimeLimit({ page, shot }, { limit }) {
  await openSettings({ page }, 'Comparison')
  const field = page.getByRole('textbox', { name: 'Time for each agent' })
  await field.fill('soon')
  await page.getByRole('alert').getByText('is not a time').waitFor()
  await shot('settings')
  await field.fill(limit)
  await page.getByRole('switch', { name: 'Sandbox', checked: true }).waitFor()
  await page.getByRole('combobox', { name: 'Network' }).selectOption('Off')
  await page.getByRole('textbox', { name: 'Further paths to read' }).fill('/usr/share')
  await shot('settings-sandbox')
  await button(page, 'Save').press('Enter')
  await page
    .getByRole('status')
    .getByText(/^Saved/)
    .waitFor()
  await page.keyboard.press('Escape')
  await field.waitFor({ state: 'detached' })
}

export async function refusalsNameTheirField(ui) {
  const { page } = ui
  await openSettings(ui, 'Comparison')
  await page.getByLabel('Records to keep').fill('0')
  await page.getByRole('alert').getByText('0 is too small; the least is 1').waitFor()
  await page.getByRole('tab', { name: 'Prices' }).click()
  await page.getByText('Correct “Records to keep” (Comparison) to save.').waitFor()
  await button(page, 'Discard changes').click()

  await page.getByRole('tab', { name: 'Advisor' }).click()
  await page.getByLabel('Cooldown').fill('3')
  await page.getByText('Not saved yet.').waitFor()
  await page.getByLabel('Cooldown').fill('8')
  await page.getByText('Not saved yet.').waitFor({ state: 'detached' })
  await page.getByRole('tab', { name: 'Prices' }).click()
}

export async function addPrices(ui) {
  const { page } = ui
  const route = page.getByLabel('Add a route')
  for (const typed of ['scirpted/cheap', 'cheap']) {
    await route.fill(typed)
    await route.press('Enter')
  }
  await page.getByRole('alert').getByText('Write it as provider/model').waitFor()
  await page.getByLabel('scirpted/cheap: Input').fill('.5')
  await button(page, 'Save').click()
  await page.getByText('Correct “scirpted/cheap: Output” (Prices) to save.').waitFor()
  await fitsEveryWidth(ui, 'prices-en', '.dshx-settings')
  await page.getByLabel('scirpted/cheap: Output').fill('2')
  await save(ui)

  const [listed, { input }] = Object.entries((await ui.call('settings.read')).listed_prices)[0]
  await route.fill(listed)
  await route.press('Enter')
  assert.equal(await page.getByLabel(`${listed}: Input`).getAttribute('placeholder'), String(input))
}

export async function removeThePrice(ui) {
  await ui.page.getByLabel('scirpted/cheap: Input').fill('1')
  await button(ui.page, 'Remove scirpted/cheap').click()
  await save(ui)
  await ui.page.getByText('scirpted/cheap').waitFor({ state: 'detached' })
  await ui.page.keyboard.press('Escape')
}
