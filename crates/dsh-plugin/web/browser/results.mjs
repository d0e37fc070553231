// Steps of working with a result: follow-ups, rechecks, cross-tests, and the ways to adopt.
import assert from 'node:assert/strict'
import { button, card, gate, isGated, isOpen, round, see } from './chat.mjs'
import { isInView } from './guards.mjs'

const dialog = (page, name) => page.getByRole('dialog', { name })
const turnOf = (page, name) =>
  round(page).getByRole('list', { name: 'Turns' }).getByRole('listitem').filter({ hasText: name })

/** Presses the dialog's button, and waits until the dialog has done its work. */
async function confirm(form, name) {
  await button(form, name).click()
  await form.waitFor({ state: 'detached' })
}

async function followUp({ page, shot }, from, { text, route, also }) {
  await button(from, 'Follow up').click()
  const form = dialog(page, 'Follow up')
  await page.keyboard.type(text)
  if (also) await form.getByRole('checkbox', { name: also }).check()
  if (route) await form.getByRole('combobox', { name: 'Who does it', exact: true }).selectOption(route)
  await shot('chat-follow-up')
  await confirm(form, 'Send')
}

async function hasEnded(page, turn) {
  await see(turnOf(page, turn), 'passed')
  await button(gate(page), 'Discard all').waitFor()
}

export async function followUpAndResume(ui) {
  const { page } = ui
  await followUp(ui, card(page, 'B'), { text: 'Finish it' })
  await hasEnded(page, 'B@2')
  await button(round(page), 'Resume').click()
  await see(dialog(page, 'Resume'), 'run again: A.')
  await confirm(dialog(page, 'Resume'), 'Resume')
  await hasEnded(page, 'A@2')
  assert.equal(await button(round(page), 'Resume').count(), 0)
}

export async function handOver(ui) {
  await followUp(ui, card(ui.page, 'B'), { text: 'Polish it', route: 'scripted/one', also: 'A one' })
  await hasEnded(ui.page, 'A@3 one')
  await hasEnded(ui.page, 'B@3 one')
}

export async function open({ page }) {
  await button(card(page, 'B'), 'Open').click()
  return card(page, 'B').locator('.dshx-chat-folder').innerText()
}

export async function recheck({ page, shot }, { check }) {
  await page.evaluate(() => dispatchEvent(new Event('focus')))
  await turnOf(page, 'B@4').waitFor()
  await button(round(page), 'Recheck').click()
  const form = dialog(page, 'Recheck')
  await form.getByRole('textbox', { name: /^Check/ }).fill('no-such-runner')
  await button(form, 'Recheck').click()
  await see(form, 'The check cannot run')
  await shot('chat-recheck')
  await form.getByRole('textbox', { name: /^Check/ }).fill(check)
  await confirm(form, 'Recheck')
  await see(gate(page), 'B ranks first')
  await see(card(page, 'A'), 'Check failed')
  await shot('chat-turns')
}

export async function adoptTheSecondTurnOntoABranch(ui) {
  await button(turnOf(ui.page, 'B@2'), 'Adopt this turn…').click()
  const form = dialog(ui.page, 'Adopt from candidate B@2')
  await form.getByLabel('A commit on a new branch').check()
  await form.getByRole('textbox', { name: 'Branch' }).fill('no good')
  await button(form, 'Adopt').click()
  await see(form, 'cannot be the name of a branch')
  await form.getByRole('textbox', { name: 'Branch' }).fill('try')
  await ui.shot('chat-adoption')
  await confirm(form, 'Adopt')
  await see(round(ui.page), 'on the branch try')
  await isOpen(ui)
}

export async function adoptWhileTheOtherWorks(ui) {
  const { page } = ui
  await ui.send('Fix double')
  await round(page, 'running').waitFor()
  await button(card(page, 'A'), 'Adopt this result').click()
  await see(round(page, 'running'), /Candidate A is now commit \w+ on main/)
  await see(card(page, 'B'), 'Working')
}

export async function undoWhileTheOtherWorks({ page }) {
  await button(round(page), 'Undo').click()
  await button(card(page, 'A'), 'Adopt this result').waitFor()
}

export async function readTheGridAndDiffTheTwo(ui) {
  const { page } = ui
  await isGated(page)
  await see(gate(page), /A ranks first.*tests/)
  await see(round(page).getByRole('table'), 'doubles five')
  await button(round(page), 'Diff two').click()
  const diff = dialog(page, 'From A to B')
  await see(diff.locator('[data-kind=deleted]'), 'n * 2')
  await see(diff.locator('[data-kind=added]'), 'n * n')
  await ui.shot('chat-diff-two')

  await ui.open({ locale: 'zh-CN', width: 390, height: 800 })
  await isInView(button(gate(ui.page), '采纳 A · one'))
  await round(ui.page).getByRole('table').scrollIntoViewIfNeeded()
  await ui.shot('chat-390-zh')
  await ui.open()
}

export async function takeCodeOfOneAndTestOfTheOther({ page, shot }) {
  await button(card(page, 'A'), 'Adopt…').click()
  let form = dialog(page, 'Adopt from candidate A')
  await form.getByLabel('test/five.test.js').uncheck()
  await form.getByLabel('Commit message').fill('Double properly')
  await confirm(form, 'Adopt')

  await button(card(page, 'B'), 'Adopt…').click()
  form = dialog(page, 'Adopt from candidate B')
  await form.getByLabel('double.js').uncheck()
  await form.getByLabel('without a commit').check()
  await confirm(form, 'Adopt')
  await see(round(page), 'Only these files: test/two.test.js')
  await button(round(page), 'Undo').scrollIntoViewIfNeeded()
  await shot('chat-combined')
}

export async function answerALoneCandidate(ui) {
  const { page } = ui
  await button(page, 'Set up').click()
  await button(page, 'Remove Model 2').click()
  await page.keyboard.press('Escape')
  await ui.send('How would you indent?')
  await isGated(page)
  assert.equal(await round(page).getByRole('article').count(), 1)
  await followUp(ui, gate(page), { text: 'Spaces' })
  await hasEnded(page, 'A@2')
  await button(gate(page), 'Keep A’s reply').click()
  await see(round(page), 'No commit was made')
  await isOpen(ui)
}
