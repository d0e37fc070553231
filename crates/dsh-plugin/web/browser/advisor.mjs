// The advisor's panel, cards, commands and settings tab.
import assert from 'node:assert/strict'
import { eventually } from './eventually.mjs'

async function openPanel({ page }, name = 'Advisor') {
  await page.getByRole('button', { name, exact: true }).click()
  return page.getByRole('dialog', { name, exact: true })
}

async function openSettings({ page }, [account, settings, tab]) {
  await page.getByRole('button', { name: account }).click()
  await page.getByRole('menuitem', { name: settings }).click()
  await page.getByRole('dialog').getByText('dshx', { exact: true }).click()
  await page.getByRole('tab', { name: tab }).click()
}

export async function chooseModel(ui) {
  const { page } = ui
  await ui.send('Hello')
  await (await openPanel(ui)).getByText('dshx config set advisor.route').waitFor()
  await page.keyboard.press('Escape')
  await openSettings(ui, ['Account menu', 'Settings', 'Advisor'])
  await page.getByLabel('Advisor model').selectOption('scripted/strong')
  await page.getByLabel('Most consultations').fill('-1')
  await page.getByText('-1 is not from 0 to 1000').waitFor()
  await page.getByLabel('Most consultations').fill('5')
  await ui.shot('advisor-settings-en')
  await page.getByLabel('Id of a new profile').fill('careful')
  await page.getByRole('button', { name: 'Add', exact: true }).click()
  await page.getByLabel('At most these tools').selectOption('research')
  await page.getByRole('button', { name: 'Save' }).click()
  await page.getByText('Saved.').waitFor()
  await page.keyboard.press('Escape')
}

export async function getAdvice(ui, { advice }) {
  const { page } = ui
  await ui.send('Make the check pass')
  await page.getByText('Fixed as advised.').waitFor()
  const card = page.getByRole('article', { name: 'Advisor c1' })
  await card.getByText(advice).waitFor()
  await card.getByText('Details').click()
  await card.getByText('<b>nothing</b>').waitFor()
  await ui.shot('advisor-chat-en')
  const panel = await openPanel(ui)
  await panel.getByText('1 / 5').waitFor()
  assert.match(await panel.innerText(), /failed the same way 3 times.*careful.*\$0\.0335/s)
  await ui.shot('advisor-history-en')
  await page.keyboard.press('Escape')
}

export async function changePolicy(ui) {
  const { page } = ui
  await ui.send('/advisor timeout 5m')
  await page.getByText('Advisor: scripted/strong').first().waitFor()
  const panel = await openPanel(ui)
  await panel.getByRole('tab', { name: 'This session' }).click()
  await eventually(async () => assert.equal(await panel.getByLabel('Timeout').inputValue(), '5m'))
  await panel.getByRole('combobox', { name: 'Mode' }).selectOption('manual')
  await panel
    .getByLabel('Stuck alarm: Main agent')
    .getByText('Off (inherited)')
    .waitFor({ state: 'attached' })
  await ui.shot('advisor-policy-en')
  await page.keyboard.press('Escape')
}

export async function revokeRead(ui) {
  const panel = await openPanel(ui)
  await panel.getByRole('tab', { name: 'Tools' }).click()
  const read = panel.getByLabel('read', { exact: true })
  await read.selectOption('off')
  await read.getByText('Inherit', { exact: true }).waitFor({ state: 'attached' })
  await ui.shot('advisor-tools-en')
  await ui.page.keyboard.press('Escape')
}

export async function stop({ page }) {
  await page.getByRole('button', { name: /^Stop/ }).click()
  await page.getByRole('article', { name: 'Advisor c2' }).getByText('Stopped', { exact: true }).waitFor()
}

export async function inChinese(ui) {
  await ui.open({ locale: 'zh-CN', dark: true })
  const card = ui.page.getByRole('article', { name: '顾问 c1' })
  await card.getByText('以同样的方式失败了 3 次').waitFor()
  const panel = await openPanel(ui, '顾问')
  await panel.getByRole('tab', { name: '本会话' }).click()
  await ui.shot('advisor-policy-zh')
  await ui.page.keyboard.press('Escape')
  await card.getByRole('button', { name: '打开其会话' }).click()
  await ui.page.getByText('Sent.', { exact: true }).waitFor()
  await ui.shot('advisor-child-zh')
  await openSettings(ui, [/^(账号|账户)菜单/, '设置', '顾问'])
  await ui.page.getByLabel('顾问模型', { exact: true }).waitFor()
  await ui.shot('advisor-settings-zh')
}

export async function capWithoutAPriceInChinese(ui) {
  const cap = ui.page.getByRole('textbox', { name: '费用上限（美元）' })
  await cap.fill('五')
  await ui.page.getByRole('alert').getByText('“五”不是数字').waitFor()
  await cap.fill('5')
  await ui.page.getByRole('button', { name: '保存', exact: true }).click()
  await ui.page.getByText('scripted/strong 没有价格').waitFor()
  await ui.shot('advisor-unpriced-zh')
}
