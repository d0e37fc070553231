import { button } from './chat.mjs'

export async function refuseThenSaveATimeLimit({ page, shot }, { limit }) {
  await page.getByRole('button', { name: 'Account menu' }).click()
  await page.getByRole('menuitem', { name: 'Settings' }).click()
  await button(page, 'dshx').click()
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
