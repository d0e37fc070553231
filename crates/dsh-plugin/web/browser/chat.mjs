import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'

const ANSWER_GAP_MS = 400

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })
export const round = (page, state) =>
  page.locator(state ? `[data-dshx-round=${state}]` : '[data-dshx-round]').last()
export const card = (page, label) => round(page).getByRole('article', { name: `Candidate ${label}` })
const theSwitch = (page) => page.getByRole('switch', { name: 'Comparison test' })
export const gate = (page) => page.locator('[data-dshx-gate]')
export const see = (scope, text) => scope.getByText(text).first().waitFor()

export async function isGated(page) {
  await gate(page).waitFor()
  await page.locator('[data-composer-card] [contenteditable=true]').waitFor({ state: 'detached' })
}

export async function isOpen(ui) {
  await gate(ui.page).waitFor({ state: 'detached' })
  await ui.composer().waitFor()
}

export async function setSwitch(page, checked) {
  await theSwitch(page).press('Space')
  await page.getByRole('switch', { name: 'Comparison test', checked }).waitFor()
}

export async function switchOn({ page, shot }, { routes }) {
  await setSwitch(page, true)
  await button(page, 'Set up').press('Enter')
  const form = page.getByRole('dialog', { name: 'Set up' })
  for (const [index, route] of routes.entries()) {
    await form.getByLabel(`Model ${index + 1}`, { exact: true }).selectOption(route)
  }
  await form.getByLabel('Effort of Model 2').selectOption('high')
  assert.equal(await form.getByRole('textbox', { name: /^Check/ }).inputValue(), 'sh check.sh')
  await see(page, 'Comparing good · cheat@high')
  await shot('chat-setup')
  await page.keyboard.press('Escape')
  await form.waitFor({ state: 'hidden' })
}

export async function sendAndSeeTheProjectsCommand(ui, { text }) {
  await ui.send(text)
  await see(round(ui.page).getByRole('region', { name: 'Before the comparison starts' }), 'sh check.sh')
  assert.equal(await round(ui.page).getByRole('article').count(), 0)
  await ui.shot('chat-confirm')
}

export async function allowAndWatch({ page, shot }) {
  await button(page, 'Allow and start').click()
  await card(page, 'A')
    .getByRole('button', { name: /tool calls 1/ })
    .click()
  await card(page, 'A').getByText('echo fixed').click()
  await see(card(page, 'A'), 'Read-only file system')
  await see(card(page, 'B'), 'Needs its own tests')
  await see(card(page, 'A'), 'Working')
  await shot('chat-running')
}

export async function readTheResults(ui, { outside }) {
  const { page } = ui
  await round(page, 'finished').waitFor()
  for (const text of ['Rank 1', 'Check passed', '+1']) await see(card(page, 'A'), text)
  await see(card(page, 'B'), 'check.sh')
  assert.equal(await card(page, 'A').locator('.dshx-markdown strong').textContent(), 'fixed')
  assert.equal(await card(page, 'A').locator('img').count(), 0)

  await card(page, 'A')
    .getByRole('button', { name: /^a\.txt/ })
    .click()
  const dialog = page.getByRole('dialog', { name: 'Changes of candidate A' })
  await see(dialog.locator('[data-kind=added]'), '+fixed')
  await ui.shot('chat-diff')
  const download = async (name) => {
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      dialog.getByRole('link', { name }).click(),
    ])
    return readFile(await file.path(), 'utf8')
  }
  const files = { file: await download('Download file'), patch: await download('Download patch') }
  assert.match(await download('Download tree'), /^PK.*check\.sh/s)
  const link = await dialog.getByRole('link', { name: 'Download file' }).evaluate((a) => a.href)
  for (const path of ['../repo/a.txt', '.git/config', outside]) {
    assert.equal(
      (await page.request.get(link.replace('a.txt', encodeURIComponent(path)))).status(),
      400,
      path,
    )
  }
  await page.keyboard.press('Escape')

  await button(page, 'Wide view').click()
  await see(page.getByRole('dialog', { name: 'Fix a.txt' }), 'Rank 2')
  await page.keyboard.press('Escape')
  await button(card(page, 'B'), 'Session').click()
  await page.getByText('LOSER').nth(1).waitFor()
  await ui.shot('chat-session')
  await page
    .getByRole('button', { name: /^Close/ })
    .first()
    .click()
  return files
}

export async function gateSurvivesReloadAndSecondTab(ui) {
  await isGated(ui.page)
  await ui.open({ locale: 'zh-CN', dark: true })
  await button(ui.page, '采纳此结果').first().waitFor()
  await isGated(ui.page)
  await ui.shot('chat-zh-dark')
  await ui.open()
  await isGated(ui.page)
  ui.secondTab = await ui.tab()
  await isGated(ui.secondTab)
  await ui.page.bringToFront()
}

export async function sidecarRefusesWhatPassesTheGate(ui) {
  // A page that never hears of the gate, as an outdated one would not.
  const page = await ui.page.context().newPage()
  await page.routeWebSocket(/dshx\/events/, () => {})
  await page.goto(ui.url)
  await see(page, 'Only an adopted result')
  const composer = page.locator('[data-composer-card] [contenteditable=true]').first()
  await composer.fill('Past the gate')
  await composer.press('Enter')
  await see(ui.page, 'This message was not sent')
  await page.close()
}

/** The answers to the three calls of a decision race. This spaces them out in the given order. */
async function decide(page, order, press) {
  await page.route('**/api/dshx/call', async (route) => {
    const response = await route.fetch()
    await delay(ANSWER_GAP_MS * (order.indexOf(route.request().postDataJSON().method) + 1))
    await route.fulfill({ response })
  })
  await press()
  await page.unrouteAll({ behavior: 'wait' })
}

const focusedOutcome = (page, state) => round(page, state).locator('.dshx-chat-outcome:focus')

export async function adopt(ui, { label, order }) {
  await decide(ui.page, order, async () => {
    await button(card(ui.page, label), 'Adopt this result').press('Enter')
    await isOpen(ui)
    await round(ui.secondTab, 'adopted').waitFor()
  })
  await see(focusedOutcome(ui.page, 'adopted'), `Candidate ${label} is now commit`)
}

export async function undo({ page }, { order }) {
  await decide(page, order, async () => {
    await button(round(page), 'Undo').click()
    await isGated(page)
  })
  await focusedOutcome(page, 'finished').waitFor({ state: 'attached' })
}

export async function askTheOrdinaryModel(ui, { text }) {
  await ui.secondTab.close()
  await button(ui.page, 'Put the message back in the composer').click()
  await see(ui.composer(), 'Past the gate')
  await setSwitch(ui.page, false)
  await ui.send(text)
  await see(ui.page, 'An ordinary answer.')
  await ui.shot('chat-adopted')
  // No node of ours may keep DSH from branching here.
  await ui.page
    .getByRole('button', { name: /^Branch/, disabled: false })
    .nth(2)
    .waitFor({ state: 'attached' })
}

export async function blindRoundWithOneStopped(ui, { text }) {
  const { page } = ui
  await setSwitch(page, true)
  await button(page, 'Set up').click()
  await page.getByLabel('Blind').check()
  await see(page, 'Comparing blind')
  await page.keyboard.press('Escape')
  await ui.send(text)
  await see(round(page, 'waiting'), 'notes.txt')
  await button(page, 'Include them and start').click()
  await see(round(page), 'Check passed')
  await button(round(page), 'Stop').click()
  await isGated(page)
  await see(round(page, 'finished'), 'Stopped')
  await round(page).and(page.locator(':focus')).waitFor()
  assert.doesNotMatch(await round(page).evaluate((node) => node.innerHTML), /good|cheat/)
  await ui.shot('chat-blind')
}

export async function revealedAndOpen(ui) {
  await isOpen(ui)
  await see(round(ui.page).locator('[data-adopted]'), 'good')
}

export async function restartIsAnnouncedOnce({ page, shot }) {
  await round(page, 'interrupted').waitFor()
  await see(page, 'dshx stopped unexpectedly: SIGKILL')
  await see(page, 'was restarted')
  await shot('chat-interrupted')
  await button(page, 'Dismiss').click()
  await page.reload()
  await isGated(page)
  assert.equal(await page.getByText('was restarted').count(), 0)
}

export async function discard(ui) {
  await isGated(ui.page)
  for (const name of ['Discard all', 'Keep', 'Discard all', 'Discard for good'])
    await button(round(ui.page), name).click()
  await isOpen(ui)
  await ui.composer().and(ui.page.locator(':focus')).waitFor()
}

export async function allRoundsAreBack({ page }) {
  await round(page, 'interrupted').waitFor()
  await round(page, 'discarded').waitFor()
  await page.locator('[data-dshx-round=adopted]').nth(1).waitFor()
}

export async function opensWithoutThePlugin(ui) {
  await see(ui.page, 'An ordinary answer.')
  assert.equal(await theSwitch(ui.page).count(), 0)
  await ui.send('Still there?')
  await ui.page.getByText('An ordinary answer.').nth(1).waitFor()
}
