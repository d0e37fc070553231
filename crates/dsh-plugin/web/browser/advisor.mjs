// The advisor's panel, cards, commands and settings tab.
import assert from 'node:assert/strict'
import { branchChat } from './branch.mjs'
import { button } from './chat.mjs'
import { eventually } from './eventually.mjs'
import { openSettings, save } from './settings.mjs'
import { fitsEveryWidth } from './widths.mjs'

async function openPanel({ page }, name = 'Advisor') {
  await page.getByRole('button', { name, exact: true }).click()
  return page.getByRole('dialog', { name, exact: true })
}

const region = ({ page }, name) => page.getByRole('region', { name, exact: true })
const chosen = (select) => select.evaluate((node) => node.selectedOptions[0].label)
const top = async (locator) => (await locator.boundingBox()).y

/** The button can be clicked, and its panel fits, at each width. */
async function panelFits(ui, shot, name, tab) {
  for (const width of [390, 640, 1280]) {
    await ui.page.setViewportSize({ width, height: 900 })
    const panel = await openPanel(ui, name)
    await panel.getByRole('tab', { name: tab }).click()
    assert.ok(await panel.evaluate((node) => node.scrollWidth <= node.clientWidth), `${shot} at ${width} px`)
    await ui.shot(`${shot}-${width}`)
    await ui.page.keyboard.press('Escape')
  }
}

export async function commandBeforeTheFirstMessage(ui) {
  const { page } = ui
  await (await openPanel(ui)).getByText('No advisor model is set').waitFor()
  await page.keyboard.press('Escape')
  await ui.send('/advisor-tool grpe off')
  await page.getByRole('alert').getByText('This session has no tool').waitFor()
  await ui.send('/advisor timeout 2m')
  await page.getByText(/Saved, but no advisor model is set.*Timeout: 2m \(this session\)/s).waitFor()
  await fitsEveryWidth(ui, 'advisor-blank-en', '.dshx-advisor-answer')
}

export async function chooseModel(ui) {
  const { page } = ui
  await ui.send('Hello')
  await page.locator('.dshx-advisor-answer').waitFor({ state: 'detached' })
  await (await openPanel(ui)).getByText('dshx config set advisor.route').waitFor()
  await page.keyboard.press('Escape')
  await openSettings(ui, 'Advisor')
  await page.getByText('Choose a model to test its connection.').waitFor()
  await page.getByLabel('Advisor model').selectOption('scripted/strong')
  await page.getByLabel('Most consultations').fill('-1')
  await page.getByText('-1 is not from 0 to 1000').waitFor()
  await page.getByLabel('Most consultations').fill('5')
  await fitsEveryWidth(ui, 'advisor-settings-en', '.dshx-settings')
  await page.getByLabel('Id of a new profile').fill('careful')
  await page.getByRole('button', { name: 'Add', exact: true }).click()
  await page.getByLabel('At most these tools').selectOption('research')
  await save(ui)
  await page.keyboard.press('Escape')
}

export async function addProfiles(ui) {
  const { page } = ui
  await openSettings(ui, 'Advisor')
  for (const id of ['basic', 'deep']) {
    await page.getByLabel('Id of a new profile').fill(id)
    await button(page, 'Add').click()
  }
  await region(ui, 'Profile deep').getByLabel('Model', { exact: true }).selectOption('scripted/locked')
  await page.getByLabel('Profile · Stuck alarm').selectOption('deep')
  assert.equal(await chosen(page.getByLabel('Default profile')), 'The first (basic)')
  await page
    .getByRole('option', { name: 'None: only the profiles’ own models' })
    .waitFor({ state: 'attached' })
  await save(ui)
}

export async function testTheConnection(ui) {
  const deep = region(ui, 'Profile deep')
  await button(deep, 'Test connection').click()
  const refusal = deep.getByRole('alert')
  await refusal.getByText('the key was refused').waitFor()
  assert.match(await refusal.innerText(), /^[^{}]*no such key[^{}]*$/)
  await fitsEveryWidth(ui, 'advisor-profile-en', '.dshx-settings')

  const model = deep.getByLabel('Model', { exact: true })
  await model.selectOption('scripted/strong')
  await refusal.waitFor({ state: 'detached' })
  await button(deep, 'Test connection').click()
  await deep.getByText('Connected.').waitFor()
  await model.selectOption('scripted/cheap')
  await deep.getByText('Connected.').waitFor({ state: 'detached' })
}

export async function removeProfiles(ui) {
  const { page } = ui
  await region(ui, 'Profile deep').getByLabel('Description').fill('Edited, then removed')
  for (const id of ['basic', 'deep']) await button(page, `Remove ${id}`).click()
  await save(ui)
  await page.keyboard.press('Escape')
}

export async function getAdvice(ui, { advice }) {
  const { page } = ui
  await ui.send('Make the check pass')
  await page.getByText('Fixed as advised.').waitFor()
  const card = page.getByRole('article', { name: 'Advisor c1' })
  await card.getByText(advice).waitFor()
  // It stands between the failing calls and those that follow the advice.
  await page
    .getByText(/^Completed in/)
    .last()
    .click()
  const calls = page.getByText('Ran commands').filter({ visible: true })
  await eventually(async () => {
    assert.ok((await top(calls.first())) < (await top(card)))
    assert.ok((await top(card)) < (await top(calls.last())))
  })
  await card.getByText('Details').click()
  await card.getByText('<b>nothing</b>').waitFor()
  await ui.shot('advisor-chat-en')
  const panel = await openPanel(ui)
  await panel.getByText('1 / 5').waitFor()
  assert.match(await panel.innerText(), /failed the same way 3 times.*careful.*\$0\.0335/s)
  await fitsEveryWidth(ui, 'advisor-history-en', '.dshx-popover:popover-open')
  await page.keyboard.press('Escape')
}

export async function changePolicy(ui) {
  const { page } = ui
  await ui.send('/advisor timeout 5m')
  await page.getByText('Advisor: scripted/strong').first().waitFor()
  const panel = await openPanel(ui)
  await panel.getByRole('tab', { name: 'This session' }).click()
  await eventually(async () => assert.equal(await panel.getByLabel('Timeout').inputValue(), '5m'))
  await panel.getByLabel('Timeout').fill('soon')
  await panel.getByLabel('Timeout').press('Enter')
  await panel.getByRole('alert').getByText('Enter a time').waitFor()
  await page.keyboard.press('Escape')

  await ui.send('/advisor mode continuous main')
  await page.getByText('Done: /advisor mode').first().waitFor()
  await (await openPanel(ui)).getByRole('tab', { name: 'This session' }).click()
  const mode = panel.getByRole('combobox', { name: /^Mode/ })
  await eventually(async () => assert.equal(await chosen(mode), 'Continuous (this session)'))
  await mode.selectOption('manual')
  await eventually(async () =>
    assert.equal(await chosen(panel.getByLabel('Stuck alarm: Main agent')), 'Off (by Mode)'),
  )
  assert.equal(
    await chosen(panel.getByRole('combobox', { name: /^Profile/ })),
    'careful (locked by the first consultation)',
  )
  await page.keyboard.press('Escape')
  await panelFits(ui, 'advisor-policy-en', 'Advisor', 'This session')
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

async function isUnresolved({ page }) {
  const card = (id) => page.getByRole('article', { name: `Advisor ${id}` })
  await card('c4').getByText('The advisor still objects').waitFor()
  const answer = page.getByText('Polished again.')
  await eventually(async () => {
    assert.ok((await top(card('c3'))) < (await top(answer)))
    assert.ok((await top(answer)) < (await top(card('c4'))))
  })
}

export async function leaveAReviewUnresolved(ui) {
  const { page } = ui
  const edits = { 'advisor.review_rounds': { json: 1 }, 'prices."scripted/strong"': { json: null } }
  await ui.call('settings.save', { edits })
  await ui.send('/advisor-trigger completion on')
  await page.getByText('Done: /advisor-trigger').first().waitFor()
  await ui.send('Polish it')
  await isUnresolved(ui)
  await fitsEveryWidth(ui, 'advisor-unresolved-en', '.dshx-advice')
  const panel = await openPanel(ui)
  await panel.getByText('At least $0.03').waitFor()
  await panel.getByText('Consultations of unknown cost: 2').waitFor()
  await page.keyboard.press('Escape')
}

export async function branch(ui) {
  const session = await branchChat(ui)
  await eventually(async () => {
    const { status } = await ui.call('advisor.view', { session: session() })
    assert.equal(status.runs.filter((run) => run.inherited_from).length, 4)
    assert.equal(status.policy.main.completion, true)
  })
  await isUnresolved(ui)
}

export async function inChinese(ui) {
  await ui.open({ locale: 'zh-CN', dark: true })
  const card = ui.page.getByRole('article', { name: '顾问 c1' })
  await card.getByText('以同样的方式失败了 3 次').waitFor()
  await panelFits(ui, 'advisor-policy-zh', '顾问', '本会话')
  // The sessions of the two connection tests are not among the user's own, in the picker or the sidebar.
  const found = async (runs) =>
    (await ui.call('panel.sessions', { text: '', subagents: false, runs })).sessions.length
  assert.deepEqual([await found(false), await found(true)], [2, 4])
  await eventually(async () =>
    assert.equal(
      await ui.page
        .getByRole('treeitem')
        .getByText(/未命名|未分组/)
        .count(),
      0,
    ),
  )
  await card.getByRole('button', { name: '打开其会话' }).click()
  await ui.page.getByText('Sent.', { exact: true }).waitFor()
  await ui.shot('advisor-child-zh')
  await openSettings(ui, '顾问')
  await ui.page.getByLabel('顾问模型', { exact: true }).waitFor()
  await fitsEveryWidth(ui, 'advisor-settings-zh', '.dshx-settings')
}

export async function capWithoutAPriceInChinese(ui) {
  const cap = ui.page.getByRole('textbox', { name: '费用上限（美元）' })
  await cap.fill('五')
  await ui.page.getByRole('alert').getByText('“五”不是数字').waitFor()
  await cap.fill('5')
  await ui.page.getByRole('button', { name: '保存', exact: true }).click()
  await ui.page.getByText('scripted/strong 没有价格').waitFor()
  await ui.page.getByRole('tab', { name: '价格' }).click()
  await fitsEveryWidth(ui, 'prices-zh', '.dshx-settings')
}
