// Steps for the Compare panel's test, in the order that it runs them.
import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'

const button = (ui, name) => ui.page.getByRole('button', { name, exact: true })
const tab = (ui, name) => ui.page.getByRole('tab', { name }).click()
const frame = (ui) => ui.page.frameLocator('.dshx-panel-report iframe')
const headline = (ui, words) => frame(ui).getByRole('heading', { level: 1, name: words }).waitFor()
const openPanel = (ui, name = 'Compare') => button(ui, name).click()

async function download(ui, format) {
  const started = ui.page.waitForEvent('download')
  await ui.page.getByRole('link', { name: `Download ${format}` }).press('Enter')
  const file = await started
  assert.match(file.suggestedFilename(), new RegExp(`^dshx-\\w+\\.${format.toLowerCase()}$`))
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
  await ui.shot('panel-sessions-en')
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
  for (const format of ['HTML', 'JSON', 'SVG', 'PNG']) files[format] = await download(ui, format)
  return files
}

export async function openTheTerminalsRound(ui) {
  await button(ui, '← Back').click()
  await tab(ui, 'History')
  await ui.page.getByRole('button', { name: /^From the terminal/ }).press('Enter')
  await headline(ui, 'Only Candidate a passed the check')
  await button(ui, '← Back').click()
}

export async function setUpATrial(ui) {
  await ui.open()
  await openPanel(ui)
  await tab(ui, 'Trial')
  await ui.page.getByLabel('Prompt').fill('Fix a.txt')
  await ui.page.getByLabel('Pairs').fill('1')
  await ui.page.getByText('2 sessions will run').waitFor()
  await ui.page.getByRole('combobox', { name: /^Candidate/ }).selectOption('minimal')
  await button(ui, 'Start trial').click()
  await ui.page.getByRole('definition').getByText('grep -q fixed a.txt').waitFor()
  await ui.shot('panel-form-en')
}

export async function allowWatchAndCancel(ui) {
  await button(ui, 'Allow and start').click()
  await ui.page.getByText('bash echo fixed > a.txt').waitFor()
  await ui.shot('panel-progress-en')

  await ui.open()
  await openPanel(ui)
  await tab(ui, 'Trial · running')
  await button(ui, 'Cancel trial').click()
  await ui.page.getByText(/^Stopped/).waitFor()
}

export async function resumeAndExport(ui) {
  await button(ui, 'Open report').click()
  await button(ui, 'Make the missing runs').click()
  await ui.page.getByText('Finished · 2 of 2 runs').waitFor()
  await ui.page
    .getByText(/^Sandbox: /)
    .nth(1)
    .waitFor()
  await ui.shot('panel-finished-en')
  await button(ui, 'Open report').click()
  await headline(ui, /1 pair/)
  await ui.shot('panel-report-en')
  return JSON.parse(await download(ui, 'JSON'))
}

export async function inChinese(ui) {
  await ui.open({ locale: 'zh-CN', dark: true })
  await openPanel(ui, '对比')
  const trial = ui.page.getByRole('button', { name: /^Fix a\.txt.*试验/ })
  await trial.waitFor()
  await ui.shot('panel-history-zh')
  await trial.click()
  await frame(ui).getByText('数据说明了什么').waitFor()
  assert.equal(await frame(ui).locator('html').getAttribute('data-theme'), 'dark')
  await ui.shot('panel-report-zh')

  await button(ui, '← 返回').click()
  await tab(ui, '试验')
  await button(ui, '新试验').click()
  await ui.page.getByRole('combobox', { name: /^实验组/ }).selectOption({ label: '插件…' })
  await ui.page.getByLabel('实验组的插件').fill('./no-such-plugin')
  await ui.page.getByLabel('提示词').fill('Fix a.txt')
  await ui.shot('panel-form-zh')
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
