// Steps for the consultation test, in the order that it runs them.
import assert from 'node:assert/strict'
import { branchChat } from './branch.mjs'
import { eventually } from './eventually.mjs'
import { openSettings, save } from './settings.mjs'
import { fitsEveryWidth } from './widths.mjs'

const button = (within, name) => within.getByRole('button', { name, exact: true })
const region = (ui, name) => ui.page.getByRole('region', { name, exact: true })
const dialog = (ui, name) => ui.page.getByRole('dialog', { name, exact: true })

export async function editSettings(ui) {
  await openSettings(ui, 'Expert Consult')
  const claude = region(ui, 'Claude Code')
  await button(claude, 'Test connection').click()
  await claude.getByText('only its fallback answered').waitFor()
  await claude.getByText(/c1 · Fallback from retired · Turns: \d .* \$0\.\d+/).waitFor()
  await fitsEveryWidth(ui, 'consult-settings-en', '.dshx-settings')

  await button(region(ui, 'Codex'), 'Make default').click()
  await button(claude, 'Make default').click()
  assert.equal(await claude.getByLabel('Model', { exact: true }).inputValue(), 'retired')
  assert.equal(await claude.getByLabel('Fallback model').inputValue(), 'c1')

  await button(ui.page, 'Add a role').click()
  const editor = dialog(ui, 'Add a role')
  await editor.getByLabel('Name', { exact: true }).fill('reviewer')
  await button(editor, 'Save role').click()
  await editor.getByText('There is already a role “reviewer”.').waitFor()
  await editor.getByLabel('Name', { exact: true }).fill('安全')
  await editor.getByLabel('Kind of answer').selectOption('reviewer')
  await editor.getByRole('combobox', { name: /^Expert/ }).selectOption('scripted/m2')
  await ui.page.keyboard.press('Escape')
  await button(ui.page, 'Add a role').click()
  assert.equal(await editor.getByLabel('Name', { exact: true }).inputValue(), '安全')
  await fitsEveryWidth(ui, 'consult-role-en', '.dshx-dialog-body')
  await button(editor, 'Save role').click()
  await button(ui.page, 'Edit 安全').waitFor()

  await ui.page.getByLabel('Calls for each role in a session').fill('2')
  await save(ui)
  await ui.page.keyboard.press('Escape')
}

export async function tick(ui) {
  await button(ui.page, 'Expert Consult').click()
  const panel = dialog(ui, 'Expert Consult')
  await panel.getByLabel('Reviewer').click()
  await ui.page.getByText('Expert Consult · 1').waitFor()
  await panel.getByText('Each call uses your quota').waitFor()
  await ui.page.keyboard.press('Escape')
}

export async function stop(ui) {
  await region(ui, 'Consultations').getByText('On fallback').waitFor()
  await ui.page.getByRole('button', { name: /^Stop/ }).click()
  await region(ui, 'Consultations').getByText('Cancelled').waitFor()
}

export async function startPanel(ui) {
  await ui.send('[review]')
  await region(ui, 'Consultations').getByText('On fallback').waitFor()
  await ui.shot('consult-running-en')
}

export async function readCard(ui) {
  await ui.page.getByText('Done.', { exact: true }).waitFor()
  const card = region(ui, 'Expert Consult').last()
  for (const words of [
    'Revise',
    'No such file',
    '<img src=x',
    'The verdicts differ',
    /Fallback from retired.*\$0\./,
  ])
    await card.getByText(words).first().waitFor()
  await button(ui.page, 'Consultations').click()
  await ui.shot('consult-card-en')

  await button(ui.page, 'Expert Consult').click()
  await eventually(async () => {
    const used = await dialog(ui, 'Expert Consult').locator('.dshx-badge').allTextContents()
    // The advisor's cancelled call was refunded.
    assert.deepEqual(
      used.map((text) => text.slice(0, 6)),
      ['0 of 2', '1 of 2', '0 of 2', '1 of 2'],
    )
  })
  await ui.page.keyboard.press('Escape')
}

export async function renameARole(ui) {
  const { page } = ui
  await openSettings(ui, 'Expert Consult')
  const tick = (name) => region(ui, 'Auto consult').getByLabel(name)
  await tick('安全').check()
  await save(ui)
  await button(page, 'Edit 安全').click()
  await dialog(ui, 'Edit 安全').getByLabel('Name', { exact: true }).fill('安全审查')
  await button(page, 'Save role').click()
  await eventually(async () => assert.ok(await tick('安全审查').isChecked()))

  await button(page, 'Edit 安全审查').click()
  await button(page, 'Remove').click()
  await tick('安全').waitFor({ state: 'detached' })
  await ui.shot('consult-undo-en')
  await button(page, 'Undo').click()
  await eventually(async () => assert.ok(await tick('安全审查').isChecked()))
  assert.deepEqual((await ui.call('settings.read')).warnings, [])
  await page.keyboard.press('Escape')

  await button(page, 'Expert Consult').click()
  await dialog(ui, 'Expert Consult')
    .locator('.dshx-consult-tick', { hasText: '安全审查' })
    .getByText('1 of 2')
    .waitFor()
  await page.keyboard.press('Escape')
}

export async function openTheExpertFromABranch(ui) {
  const { page } = ui
  const session = await branchChat(ui)
  await eventually(async () => {
    const { roles } = await ui.call('consult.overview', { session: session() })
    const ticked = roles.filter((it) => it.ticked).map((it) => [it.role.name, it.calls])
    assert.deepEqual(ticked, [['reviewer', 0]])
  })
  await button(region(ui, 'Expert Consult').last(), 'Open session').click()
  await page.getByText('This is a consultation packet').first().waitFor()
}

export async function inChinese(ui) {
  await ui.open({ locale: 'zh-CN', dark: true })
  await region(ui, '专家咨询').getByText('该文件不存在').waitFor()
  await button(ui.page, '专家咨询').first().click()
  await dialog(ui, '专家咨询').getByText('在宣布完成之前').first().waitFor()
  await ui.shot('consult-card-zh')
  await ui.page.keyboard.press('Escape')

  await openSettings(ui, '专家咨询')
  await ui.page.getByLabel('专家组人数').fill('99')
  await ui.page.getByText('请输入 1 到 32 之间的整数。').waitFor()
  await fitsEveryWidth(ui, 'consult-settings-zh', '.dshx-settings')
  await button(ui.page, '重置全部咨询设置').click()
  await button(ui.page, '重置').click()
  await button(ui.page, '编辑安全审查').waitFor({ state: 'detached' })
  await ui.page.getByText('请输入 1 到 32').waitFor({ state: 'detached' })
}
