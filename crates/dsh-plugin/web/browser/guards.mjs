// Steps of a hasty user, on a slow line and a small screen.
import assert from 'node:assert/strict'
import { setTimeout as delay } from 'node:timers/promises'
import { button, card, discard, gate, isGated, isOpen, round, see, setSwitch } from './chat.mjs'
import { eventually } from './eventually.mjs'

const LATENCY_MS = 400
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

const form = (page) => page.getByRole('dialog', { name: 'Set up' })
const field = (page, name) => form(page).getByRole('textbox', { name })

/** Nothing covers it, and the window has not scrolled it away. */
export const isInView = (locator) =>
  eventually(async () => {
    const isOnTop = await locator.evaluate((node) => {
      const { left, right, top, bottom } = node.getBoundingClientRect()
      const middle = document.elementFromPoint((left + right) / 2, (top + bottom) / 2)
      return left >= 0 && right <= innerWidth && node.contains(middle)
    })
    assert(isOnTop, `${locator} is out of view`)
  })

export async function typeAndSendOnASlowLine(ui) {
  const { page } = ui
  await setSwitch(page, true)
  await ui.composer().fill('Fix a.txt')
  await button(page, 'Set up').click()
  await form(page).getByLabel('Model 1', { exact: true }).selectOption('scripted/one')
  await form(page).getByLabel('Model 2', { exact: true }).selectOption('scripted/two')
  await field(page, /^Protected/).fill('test/[a')
  await see(form(page).getByRole('alert'), 'test/[a')
  await ui.shot('chat-bad-pattern')

  await page.route('**/api/dshx/call', async (route) => {
    await delay(LATENCY_MS)
    await route.continue()
  })
  await field(page, /^Check/).pressSequentially('node --test')
  await field(page, /^Protected/).fill('t')
  await field(page, /^Protected/).pressSequentially('est/**')
  await page.keyboard.press('Escape')
  await ui.composer().press('Enter')
  await round(page).waitFor()
  await page.unrouteAll({ behavior: 'wait' })
  await round(page, 'finished').waitFor()
}

export async function readTheRanking({ page, shot }) {
  await see(gate(page), 'B ranks first. The rule that decided: the check.')
  await see(card(page, 'A'), 'and 9 more')
  await button(card(page, 'A'), 'Show 12 names').click()
  await see(card(page, 'A').locator('small'), 'case 12')
  await round(page).getByLabel('In rank order').check()
  assert.equal(await round(page).getByRole('article').first().getAttribute('aria-label'), 'Candidate B')
  await card(page, 'A').getByRole('button', { name: 'Changes' }).scrollIntoViewIfNeeded()
  for (const label of ['A', 'B']) await isInView(button(card(page, label), 'Adopt this result'))
  await shot('chat-rank-order')
}

export async function adoptFromTheBarAndUndoTwice(ui) {
  const { page } = ui
  await button(gate(page), 'Discard all').dblclick()
  await button(gate(page), 'Adopt B · two').click()
  await isOpen(ui)
  await button(round(page), 'Undo').click()
  await isGated(page)
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await round(page, 'finished').waitFor()
}

export async function clickWhatSlidesUnderThePointer({ page }) {
  const adopt = button(card(page, 'A'), 'Adopt this result')
  await adopt.click({ trial: true })
  const { x, y, width, height } = await adopt.boundingBox()
  const decisions = []
  page.on('request', (request) => request.postData()?.includes('chat.decide') && decisions.push(request))
  await page.mouse.move(x + width + 40, y + height / 2)
  await adopt.evaluate((node) => {
    node.style.translate = '80px'
    // The click then comes in time, however busy the machine is.
    window.realTimeout = setTimeout
    window.setTimeout = (work, ms, ...rest) => window.realTimeout(work, ms === 700 ? 60_000 : ms, ...rest)
  })
  await page.mouse.down()
  await page.mouse.up()
  await adopt.and(page.locator('[aria-disabled=true]')).waitFor()
  await page.reload()
  await isGated(page)
  assert.equal(decisions.length, 0)
}

export async function adoptAndSaveTheCheck(ui) {
  const { page } = ui
  await button(gate(page), 'Adopt B · two').click()
  await isOpen(ui)
  await button(round(page), 'Undo').waitFor()
  await button(page, 'Set up').click()
  await button(form(page), 'Save to dshx.toml').click()
  await see(form(page), 'Saved to dshx.toml')
  assert.equal(await field(page, /^Check/).inputValue(), 'node --test')
  await page.keyboard.press('Escape')
}

export const undoIsGone = ({ page }) => button(round(page), 'Undo').waitFor({ state: 'detached' })

export async function goalAndPlanAreRefused(ui) {
  const { page } = ui
  const command = async (line) => {
    // DSH's editor can miss the selection that `fill` deletes.
    await eventually(async () => {
      await ui.composer().fill('')
      assert.equal((await ui.composer().innerText()).trim(), '')
    })
    await ui.composer().pressSequentially(line)
    await ui.composer().press('Enter')
  }
  await command('/goal Rewrite a.txt')
  await see(page, 'The goal was not started')
  await command('/plan Think about a.txt')
  await see(page, 'candidates cannot work in plan mode')
  await ui.shot('chat-refused')
  assert.equal(await page.getByText('The goal was not started').count(), 1)

  await ui.composer().fill('My draft')
  await button(page, 'Put the message back in the composer').click()
  await see(ui.composer(), 'Think about a.txt')
  await see(ui.composer(), 'My draft')
  await command('/plan off')
  await see(page, 'Plan mode off')
  await command('/goal clear')
  await eventually(async () => assert.equal((await ui.composer().innerText()).trim(), ''))
}

export async function sendAttachments(ui) {
  const { page } = ui
  await page.locator('[data-composer-card] input[type=file]').setInputFiles([
    { name: 'spec.txt', mimeType: 'text/plain', buffer: Buffer.from('the attached words\n') },
    { name: 'shot.png', mimeType: 'image/png', buffer: Buffer.from(PIXEL, 'base64') },
  ])
  await ui.composer().fill('Follow the attachments')
  await see(page.locator('[data-composer-card]'), 'spec.txt')
  await page.getByRole('button', { name: /^Send/ }).click()
  await isGated(page)
  await see(card(page, 'B'), 'No changes')
  assert.equal(await button(card(page, 'B'), 'Adopt this result').count(), 0)
}

export async function brokenProjectFileKeepsItsLayout(ui) {
  await ui.open({ width: 600, height: 800 })
  const { page } = ui
  await button(page, 'Set up').click()
  for (const n of [3, 4]) {
    await button(form(page), 'Add a model').click()
    await form(page).getByLabel(`Model ${n}`, { exact: true }).selectOption('scripted/two')
  }
  await page.keyboard.press('Escape')
  await ui.send('Add a line')
  const quote = round(page, 'waiting').locator('pre')
  assert.match(await quote.innerText(), /\n2 \| protect = \[oops\]\n {2}\| {12}\^/)
  await isInView(button(page, 'Check again'))
  await ui.shot('chat-600-broken-file')
}

export async function questionAndDiffAreInView(ui) {
  const { page } = ui
  await button(page, 'Check again').click()
  await isInView(button(page, 'Start from the last commit'))
  assert.doesNotMatch(await round(page).innerText(), /Running|Preparing/)
  await ui.shot('chat-600-question')
  await button(page, 'Start from the last commit').click()
  await isGated(page)

  await page.setViewportSize({ width: 390, height: 800 })
  await isInView(button(gate(page), 'Adopt A · one'))
  await ui.shot('chat-390')
  await button(card(page, 'A'), 'Changes').click()
  const dialog = page.getByRole('dialog', { name: 'Changes of candidate A' })
  const line = dialog.getByText('+a line of some forty characters in all')
  assert((await line.boundingBox()).width > 270)
  for (const control of [button(dialog, 'Close'), dialog.getByRole('link', { name: 'Download tree' })])
    await isInView(control)
  await ui.shot('chat-390-diff')
  await button(dialog, 'Close').click()
  await discard(ui)
  await button(page, 'Set up').click()
  await ui.shot('chat-390-setup')
  for (const n of [4, 3]) await button(form(page), `Remove Model ${n}`).click()
  await eventually(async () => assert.match(await page.getByText(/^Comparing/).innerText(), /one · two$/))
  await ui.open()
}

async function startBusyRound(ui, text) {
  await ui.send(text)
  const running = round(ui.page, 'running')
  for (const label of ['A', 'B'])
    await see(running.getByRole('article', { name: `Candidate ${label}` }), /tool calls 1 · steps 2/)
}

export async function stopAdoptAndUndo(ui) {
  const { page } = ui
  await startBusyRound(ui, 'Take your time')
  await page.locator('[data-composer-card]').getByRole('button', { name: /^Stop/ }).click()
  await round(page, 'cancelled').waitFor()
  await button(card(page, 'A'), 'Adopt this result').click()
  await button(round(page), 'Undo').click()
  await isGated(page)
  await round(page, 'cancelled').waitFor()
  await discard(ui)
}

export async function startAndStopOne(ui) {
  await startBusyRound(ui, 'Take more time')
  await button(card(ui.page, 'A'), 'Stop').click()
  await card(ui.page, 'A').getByText('Stopped', { exact: true }).waitFor()
}

export async function onlyTheOtherWasInterrupted({ page, shot }) {
  await round(page, 'interrupted').waitFor()
  await see(card(page, 'B'), 'DSH was closed or restarted')
  assert.doesNotMatch(await card(page, 'B').innerText(), /stopped/i)
  await card(page, 'A').getByText('Stopped', { exact: true }).waitFor()
  await shot('chat-restarted')
}
