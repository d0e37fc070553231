// Steps for the test of refusals, grades and ties in the chat.
import assert from 'node:assert/strict'
import { button, discard, round, setSwitch } from './chat.mjs'

const see = (scope, text) => scope.getByText(text).first().waitFor()
const card = (page, label) => round(page).getByRole('article', { name: `Candidate ${label}` })
const setCheck = (ui, text) => ui.call('settings.save', { edits: { 'compare.check': { text } } })

async function isRefused({ page, shot }, words, name) {
  const question = round(page).getByRole('region', { name: 'Before the comparison starts' })
  await see(question, words)
  assert.doesNotMatch(await question.innerText(), /--(no-sandbox|force|check|setup)/)
  await shot(name)
}

export async function sendWithoutASandbox(ui, { routes }) {
  const { page } = ui
  await setSwitch(page, true)
  await button(page, 'Set up').click()
  await button(page, 'Add a model').click()
  for (const [index, route] of routes.entries()) {
    await page.getByLabel(`Model ${index + 1}`, { exact: true }).selectOption(route)
  }
  await see(page, 'Comparing fixes · rewrites · fixes')
  await page.keyboard.press('Escape')
  await ui.send('Fix double')
  await isRefused(ui, 'no namespaces', 'chat-no-sandbox')
  await button(page, 'Start without a sandbox').waitFor()
}

export async function waitForACheckThatCannotRun(ui) {
  await button(ui.page, 'Check again').click()
  await round(ui.page).getByRole('progressbar').waitFor()
  await ui.shot('chat-base-check')
  await isRefused(ui, 'The check cannot run', 'chat-cannot-run')
  assert.equal(await round(ui.page).getByRole('progressbar').count(), 0)
}

export async function mendTheCheckAndReadATie(ui) {
  await setCheck(ui, 'node --test')
  await button(ui.page, 'Check again').click()
  await see(round(ui.page, 'finished'), 'A and C tie for first place')
  for (const text of ['Rank 1 · tie', '2 passed', 'Sandbox: ']) await see(card(ui.page, 'C'), text)
  for (const text of ['Needs its own tests', 'Failing: doubles five', 'settings: test/double.test.js'])
    await see(card(ui.page, 'B'), text)
  await ui.shot('chat-tie')
  await discard(ui)
}

export async function startAnywayAndRankNobody(ui) {
  await setCheck(ui, 'no-such-runner')
  await ui.send('Make the runner work')
  await button(ui.page, 'Start anyway').click()
  await see(round(ui.page, 'finished'), 'The check did not run, so nobody is ranked')
  assert.equal(
    await round(ui.page)
      .getByText(/^Rank \d/)
      .count(),
    0,
  )
  await ui.shot('chat-nobody')
}
