// Steps from mining to the leaderboard, in the order that the Compare panel's test runs them.
import assert from 'node:assert/strict'
import { button, frame, openPanel, tab } from './panel.mjs'
import { atEveryWidth } from './widths.mjs'

const see = (ui, words) => ui.page.getByText(words).first().waitFor()
const textbox = (ui, name) => ui.page.getByRole('textbox', { name })

async function chooseAgent(ui, label, spec) {
  await ui.page
    .getByRole('combobox', { name: new RegExp(`^${label}`) })
    .selectOption({ label: 'Another agent…' })
  await ui.page.getByLabel(`Agent of ${label}`).fill(spec)
}

export async function mineAndStop(ui, { folder, check, setup }) {
  await ui.open()
  await openPanel(ui)
  await tab(ui, 'Mine tasks')
  await ui.page.getByLabel('Project folder').fill(folder)
  await textbox(ui, /^Check/).fill(check)
  await textbox(ui, /^Set-up/).fill(setup)
  await ui.page.getByLabel(/^Have a model write/).check()
  await atEveryWidth(ui, 'panel-mining-form-en')
  await ui.page.getByLabel(/^Have a model write/).uncheck()
  await button(ui, 'Start mining').click()
  await see(ui, /^Trying the commits .* of 2/)

  await ui.page.reload()
  await ui.page.getByRole('tab', { name: 'Mine tasks · running', selected: true }).waitFor()
  await ui.shot('panel-mining-en')
  await button(ui, 'Stop mining').click()
  await see(ui, /^Stopped/)
}

export async function goOnMining(ui) {
  await button(ui, 'Go on from here').click()
  await see(ui, 'Finished · tasks: 2 from 4 commits')
  await ui.page.getByText('It changes no test').click()
  await see(ui, 'Describe the new features')
  await ui.page.getByRole('region', { name: 'Tasks', exact: true }).locator('summary').first().click()
  await see(ui, 'Hidden tests: tests/test_dollars.py')
  await atEveryWidth(ui, 'panel-mined-en')
}

export async function runArmsOnTheSuite(ui, { arms }) {
  await button(ui, 'Run a trial on these tasks').click()
  await button(ui, 'Add an arm').click()
  await atEveryWidth(ui, 'panel-suite-form-en')
  for (const [index, spec] of arms.entries()) await chooseAgent(ui, `Arm ${index + 1}`, spec)
  await ui.page.getByLabel('Repeats').fill('1')
  await see(ui, '6 sessions will run · 2 tasks')
  await see(ui, /^This project has no earlier runs of .*cmd:true/)
  await button(ui, 'Start trial').click()
  await ui.page.getByRole('definition').getByText('unittest').waitFor()
  await button(ui, 'Allow and start').click()
  await see(ui, 'Finished · 6 of 6 runs')

  await ui.page.getByRole('button', { name: /dollars.* · cmd:true: Check failed$/ }).click()
  await ui.page
    .getByRole('dialog')
    .getByText(/No module named/)
    .waitFor()
  await ui.page.keyboard.press('Escape')
}

export async function addAnArm(ui, { arm }) {
  await button(ui, 'Add an arm').click()
  await chooseAgent(ui, 'New arm', arm)
  await see(ui, '2 sessions will run · 2 tasks')
  await atEveryWidth(ui, 'panel-add-arm-en')
  await button(ui, 'Run this arm').click()
  await see(ui, 'Finished · 8 of 8 runs')
  await atEveryWidth(ui, 'panel-arms-en')
  await button(ui, 'Open report').click()
  await frame(ui).getByRole('heading', { level: 1 }).waitFor()
  await atEveryWidth(ui, 'panel-arms-report-en')
  await button(ui, '← Back').click()
}

export async function runAgainWithoutAFile(ui) {
  await tab(ui, 'History')
  await button(ui, 'Run again: suite').click()
  for (const label of ['Arm 4', 'Arm 3', 'Candidate']) await button(ui, `Remove ${label}`).press('Enter')
  await textbox(ui, /^Also run each arm without/).fill('pyproject.toml')
  await ui.page.getByLabel(/^Stop early/).check()
  await see(ui, /^At most 4 sessions will run · 2 tasks · about \d/)
  await atEveryWidth(ui, 'panel-again-en')
  await button(ui, 'Start trial').click()
  await see(ui, /^Finished · \d of \d runs/)
  await ui.page.getByRole('columnheader', { name: /without pyproject\.toml$/ }).waitFor()
}

/** Returns the text of each row. */
export async function readTheLeaderboard(ui, { folder }) {
  await tab(ui, 'Leaderboard')
  await ui.page.getByRole('combobox', { name: /^Project/ }).selectOption(folder)
  await ui.page.getByRole('rowheader', { name: /^both/ }).first().waitFor()
  await see(ui, /^The data are too thin/)
  await atEveryWidth(ui, 'panel-leaderboard-en')
  return ui.page.getByRole('table', { name: 'Leaderboard' }).locator('tbody tr').allInnerTexts()
}

export async function reachTheCostLimit(ui, { folder }) {
  await ui.call('panel.dismiss')
  await ui.open()
  await openPanel(ui)
  await tab(ui, 'Trial')
  await ui.page.getByLabel('Project folder').fill(folder)
  await textbox(ui, /^Prompt/).fill('Say hello')
  await textbox(ui, /^Check/).fill('')
  await see(ui, /^Without a check/)
  await textbox(ui, /^Check/).fill('grep -q fixed a.txt')
  for (const [label, model] of [
    ['Baseline', 'm1'],
    ['Candidate', 'keyless'],
  ]) {
    await ui.page.getByRole('combobox', { name: new RegExp(`^${label}`) }).selectOption({ label: 'A model…' })
    await ui.page.getByLabel(`Model of ${label}`, { exact: true }).selectOption(`scripted/${model}`)
  }
  await ui.page.getByLabel('Pairs').fill('1')
  await ui.page.getByLabel('Cost limit').fill('.1')
  await button(ui, 'Start trial').click()
  await see(ui, 'Cost limit reached · 1 of 2 runs · $0.1200 of $0.1000 spent')
  await tab(ui, 'History')
  await ui.page.getByRole('button', { name: /^Say hello Cost limit reached/ }).click()
}

export async function raiseTheLimit(ui) {
  await button(ui, 'Make the missing runs').click()
  await ui.page.getByLabel('Cost limit (US$)').fill('0.11')
  await button(ui, 'Continue the trial').click()
  await see(ui, '“Cost limit” must be above the $0.1200')
  await ui.shot('panel-limit-en')
  await ui.page.getByLabel('Cost limit (US$)').fill('5')
  await button(ui, 'Continue the trial').click()
  await see(ui, /^Invalid · 1 of 2 runs · 1 could not run/)
  const refusal = await ui.page.getByRole('cell', { name: /refused the key/ }).innerText()
  assert.match(refusal, /Bad key/)
  assert.doesNotMatch(refusal, /[{}]/)
  await atEveryWidth(ui, 'panel-invalid-en')
  await tab(ui, 'History')
  await ui.page.getByRole('button', { name: /^Say hello Invalid.*keyless No result/ }).waitFor()
}

export async function addAnArmInVain(ui) {
  await tab(ui, 'Trial')
  await button(ui, 'Add an arm').click()
  await chooseAgent(ui, 'New arm', 'cmd:true')
  await ui.page.getByLabel('Cost limit (US$)').fill('7')
  await button(ui, 'Run this arm').click()
  await ui.page.getByRole('alert').getByText('cmd:true').waitFor()

  await see(ui, /^Invalid · 1 of 2 runs/)
  await button(ui, 'Add an arm').click()
  assert.equal(await ui.page.getByLabel('Agent of New arm').inputValue(), 'cmd:true')
  assert.equal(await ui.page.getByLabel('Cost limit (US$)').inputValue(), '7')
  await ui.page.keyboard.press('Escape')
}
