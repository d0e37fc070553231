// Steps for the Compare panel's test, in the order that it runs them.
import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { eventually } from './eventually.mjs'
import { atEveryWidth } from './widths.mjs'

export const button = (ui, name) => ui.page.getByRole('button', { name, exact: true })
export const tab = (ui, name) => ui.page.getByRole('tab', { name }).click()
export const frame = (ui) => ui.page.frameLocator('.dshx-panel-report iframe')
const headline = (ui, words) => frame(ui).getByRole('heading', { level: 1, name: words }).waitFor()
export const openPanel = (ui, name = 'Compare') => button(ui, name).click()

async function download(ui, format, name) {
  const started = ui.page.waitForEvent('download')
  await ui.page.getByRole('link', { name: `Download ${format}` }).press('Enter')
  const file = await started
  assert.match(file.suggestedFilename(), new RegExp(`^dshx-${name}\\.${format.toLowerCase()}$`))
  return readFile(await file.path(), 'utf8')
}

export async function compareTwoSessions(ui) {
  await button(ui, 'Compare with…').click()
  assert(await button(ui, 'Compare sessions').isDisabled())
  await ui.page.locator('[aria-label^="Use as A"][aria-pressed=true]').waitFor()
  const other = ui.page
    .getByRole('listitem')
    .filter({ has: ui.page.locator('[aria-label^="Use as A"][aria-pressed=false]') })
  await other.getByRole('button', { name: /^Use as B/ }).press('Enter')
  await atEveryWidth(ui, 'panel-sessions-en')
  await button(ui, 'Compare sessions').press('Enter')

  await headline(ui, /Session B took/)
  await ui.page.getByText(/^Masked: [1-9]/).waitFor()
  await frame(ui).getByRole('slider').press('End')
  await frame(ui).getByText('Hello. </script><img src=x').last().waitFor()
  assert.equal(
    await frame(ui)
      .locator('body')
      .evaluate(() => origin),
    'null',
  )
  await ui.shot('panel-sessions-report-en')

  const source = { kind: 'sessions', baseline: '/', candidate: '..' }
  await assert.rejects(ui.call('panel.report', { source, theme: 'light' }), /no file, folder or session id/)
  const files = {}
  for (const format of ['HTML', 'JSON', 'SVG', 'PNG'])
    files[format] = await download(ui, format, 'sessions-\\w{8}-\\w{8}')
  return files
}

export async function findARenamedSession(ui) {
  await button(ui, '← Back').click()
  const row = ui.page
    .getByRole('treeitem')
    .filter({ hasText: /Say hello|^ok/ })
    .last()
  await row.hover()
  await row.getByRole('button', { name: /^Session actions/ }).click()
  await ui.page.getByRole('menuitem', { name: 'Rename' }).click()
  await ui.page.getByRole('dialog').getByRole('textbox').fill('Greetings, renamed')
  await ui.page.keyboard.press('Enter')
  await ui.page.getByRole('treeitem').getByText('Greetings, renamed').waitFor()

  await eventually(async () => {
    const { sessions } = await ui.call('panel.sessions', { text: 'renamed', subagents: false })
    assert.equal(sessions.length, 1)
  })
  await ui.page.getByRole('tabpanel').getByRole('searchbox').fill('renamed')
  await ui.page.getByRole('button', { name: 'Use as A: Greetings, renamed' }).waitFor()
  await ui.page.getByRole('tabpanel').getByRole('searchbox').fill('')
}

export async function searchOpenAndComeBack(ui) {
  await tab(ui, 'History')
  const search = ui.page.getByRole('tabpanel').getByRole('searchbox')
  const round = ui.page.getByRole('button', { name: /^From the terminal/ })
  assert.match(await round.textContent(), /cmd:echo fixed > a\.txt Check passed.*cmd:true Check failed/)
  await search.fill('cmd:false')
  await ui.page.getByText('Nothing matches.').waitFor()
  await search.fill('CMD:true failed')
  await round.press('Enter')
  await headline(ui, 'Only Candidate a passed the check')
  await button(ui, '← Back').click()
  await eventually(async () => assert(await round.evaluate((it) => it === document.activeElement)))

  await round.click()
  await ui.page.reload()
  await headline(ui, 'Only Candidate a passed the check')
  await ui.page.goBack()
  await round.waitFor()
  assert.equal(await search.inputValue(), 'CMD:true failed')
  await search.fill('')
}

export async function setUpATrial(ui) {
  await ui.open()
  await openPanel(ui)
  await tab(ui, 'Trial')
  await ui.page.getByLabel('Prompt').first().fill('Fix a.txt')
  await ui.page.getByLabel('Pairs').fill('1')
  await ui.page.getByText('2 sessions will run').waitFor()
  assert.equal(await ui.page.getByText('Without a check').count(), 0)
  await ui.page.getByRole('combobox', { name: /^Candidate/ }).selectOption('minimal')
  await ui.page.getByRole('textbox', { name: /^Set-up/ }).fill('true')
  await ui.page.getByLabel('Time limit').fill('soon')
  await ui.page.getByText('“Time limit” must be a time').first().waitFor()
  await ui.page.getByLabel('Time limit').fill('7m')
  await button(ui, 'Start trial').click()
  await ui.page.getByRole('definition').getByText('grep -q fixed a.txt').waitFor()
  await atEveryWidth(ui, 'panel-form-en')
}

export async function allowWatchAndCancel(ui) {
  await button(ui, 'Allow and start').click()
  await ui.page.getByText('bash echo fixed > a.txt').waitFor()
  await ui.shot('panel-progress-en')

  await ui.open()
  await openPanel(ui)
  await tab(ui, 'Trial · running')
  await button(ui, 'Cancel trial').click()
  await ui.page.getByText('Cancelled · 0 of 2 runs', { exact: true }).waitFor()
}

export async function resumeAndExport(ui) {
  await button(ui, 'Open report').click()
  await button(ui, 'Make the missing runs').click()
  await ui.page.getByText('Finished · 2 of 2 runs').waitFor()
  await ui.page
    .getByText(/^Sandbox: /)
    .nth(1)
    .waitFor()
  await atEveryWidth(ui, 'panel-finished-en')
  await button(ui, 'Open report').click()
  await headline(ui, /1 pair/)
  await atEveryWidth(ui, 'panel-report-en')
  return JSON.parse(await download(ui, 'JSON', '\\w{10}'))
}

export async function openARunAndItsSession(ui) {
  await button(ui, 'Runs and sessions').click()
  await button(ui, 'Details of Pair 1 · preset:minimal').click()
  await ui.page.getByRole('dialog').getByRole('cell', { name: '+fixed' }).waitFor()
  await atEveryWidth(ui, 'panel-run-en')
  await ui.page.keyboard.press('Escape')
  await button(ui, 'Session of Pair 1 · preset:minimal').click()
  await ui.page.locator('[data-composer-card]').first().waitFor()
  await ui.page.getByText('Fixed.', { exact: true }).waitFor()
  await ui.shot('panel-session-of-a-run-en')

  await openPanel(ui)
  await button(ui, 'Show the report').click()
  await frame(ui).locator('.pair > summary').click()
  await frame(ui).getByRole('button', { name: 'b Open its session' }).click()
  await ui.page.getByText('Fixed.', { exact: true }).waitFor()
  await ui.composer().waitFor()
}

/** Returns how many sessions the picker has without the runs of trials, and with them. */
export async function findOnlyOnesOwnSessions(ui) {
  await ui.open()
  await openPanel(ui)
  await tab(ui, 'Two sessions')
  const rows = ui.page.getByRole('tabpanel').getByRole('listitem')
  await rows.first().waitFor()
  const own = await rows.count()
  await ui.page.getByLabel('Include runs of trials and tests').check()
  await rows.filter({ hasText: 'Fix a.txt' }).first().waitFor()

  const group = ui.page.getByRole('treeitem', { name: /Ungrouped/ })
  if ((await group.getAttribute('aria-expanded')) === 'false') await group.click()
  await ui.page.getByRole('treeitem').getByText('Fix a.txt').waitFor()
  await eventually(async () =>
    assert.equal(await ui.page.getByRole('treeitem').getByText('Untitled').count(), 0),
  )
  await ui.shot('panel-sidebar-en')
  return [own, await rows.count()]
}

export async function runTheRoundAgain(ui) {
  await tab(ui, 'History')
  await atEveryWidth(ui, 'panel-history-en')
  await button(ui, 'Run as a trial: From the terminal').click()
  await ui.page.getByText(/^Filled in from round/).waitFor()
  assert.equal(await ui.page.getByLabel('Agent of Candidate').inputValue(), 'cmd:true')
  await button(ui, 'Add an arm').click()
  await ui.page.getByRole('combobox', { name: /^Arm 3/ }).selectOption({ label: 'Another agent…' })
  await ui.page.getByLabel('Agent of Arm 3').fill('cmd:echo wrong > a.txt')
  await button(ui, 'Start trial').click()
  await ui.page.getByText('Finished · 3 of 3 runs').waitFor()
}

export async function deleteTheRound(ui) {
  await tab(ui, 'History')
  const round = ui.page.getByRole('listitem').filter({ hasText: /From the terminal.*Round/ })
  await round.getByRole('button', { name: /^Delete/ }).click()
  await button(ui, 'Keep it').click()
  await round.getByRole('button', { name: /^Delete/ }).click()
  await atEveryWidth(ui, 'panel-delete-en')
  await button(ui, 'Delete for good').click()
  await round.waitFor({ state: 'detached' })
}

export async function inChinese(ui) {
  await ui.open({ locale: 'zh-CN', dark: true })
  await openPanel(ui, '对比')
  const trial = ui.page.getByRole('button', { name: /^Fix a\.txt.*试验/ }).last()
  await trial.waitFor()
  await atEveryWidth(ui, 'panel-history-zh')
  await trial.click()
  await frame(ui).getByText('数据说明了什么').waitFor()
  assert.equal(await frame(ui).locator('html').getAttribute('data-theme'), 'dark')
  await ui.shot('panel-report-zh')

  await button(ui, '← 返回').click()
  await tab(ui, '排行榜')
  await ui.page.getByRole('combobox', { name: /^项目/ }).selectOption('')
  await ui.page.getByRole('table', { name: '排行榜' }).waitFor()
  await atEveryWidth(ui, 'panel-leaderboard-zh')
  await tab(ui, '挖掘任务')
  await atEveryWidth(ui, 'panel-mining-zh')
  await tab(ui, '试验')
  await atEveryWidth(ui, 'panel-result-zh')
  await button(ui, '新试验').click()
  await ui.page.getByRole('combobox', { name: /^实验组/ }).selectOption({ label: '插件…' })
  await ui.page.getByLabel('实验组的插件').fill('./no-such-plugin')
  await ui.page.getByLabel('提示词').first().fill('Fix a.txt')
  await atEveryWidth(ui, 'panel-form-zh')
  await button(ui, '开始试验').click()
  await ui.page.getByRole('alert').getByText('no-such-plugin').waitFor()
  await button(ui, '返回表单').click()
  assert.equal(await ui.page.getByLabel('实验组的插件').inputValue(), './no-such-plugin')
}

export async function startDespiteACheckThatCannotRun(ui) {
  await ui.page.getByRole('combobox', { name: /^实验组/ }).selectOption('minimal')
  await ui.page.getByRole('textbox', { name: /^检查命令/ }).fill('no-such-runner')
  await button(ui, '开始试验').click()
  await ui.page.getByRole('alert').getByText('no-such-runner').waitFor()
  await ui.shot('panel-refused-zh')
  await button(ui, '仍然开始').click()
  await ui.page.getByText(/^运行中 · 已运行/).waitFor()
}
