// The user's side of `dshx_testkit::web::kills`.
import assert from 'node:assert/strict'
import { button, gate, isOpen, round, setSwitch } from './chat.mjs'
import { eventually } from './eventually.mjs'

const ADOPT = 'Adopt this result'

export async function switchOn(ui) {
  const asked = ui.page.waitForRequest((request) => request.postData()?.includes('"chat.setup"'))
  await setSwitch(ui.page, true)
  ui.session = (await asked).postDataJSON().params.session
}

export async function begin(ui, { job }) {
  const { page } = ui
  const replies = () => page.getByText(/Only an adopted result/).count()
  const before = await replies()
  const stateIs = async (...states) => states.includes(await round(page).getAttribute('data-dshx-round'))
  if (job === 'Round') {
    await ui.send('Change a.txt')
    ui.hasEnded = async () => (await replies()) > before
  } else if (job === 'Adoption') {
    await button(round(page), ADOPT).first().click()
    ui.hasEnded = () => stateIs('adopted')
  } else {
    await button(round(page), 'Undo').click()
    ui.hasEnded = async () => !(await stateIs('adopted'))
  }
}

export const hasEnded = (ui) => ui.hasEnded()

/** Waits until the page shows by itself what the sidecar knows, and returns that. */
export async function settle(ui) {
  const { page, session } = ui
  const agreed = async () => {
    const { gate: waiting, messages } = await ui.call('chat.state', { session })
    const { round: last } = await ui.call('chat.turn', { session, message: messages.at(-1) })
    const state = last?.state ?? 'discarded'
    assert.notEqual(state, 'running')
    assert.equal(await round(page).getAttribute('data-dshx-round'), state)
    assert.equal(await gate(page).count(), waiting ? 1 : 0)
    assert.equal(waiting === null, state === 'adopted' || state === 'discarded')
    return { id: last?.id, state, adoptable: await button(round(page), ADOPT).count() }
  }
  return eventually(agreed)
}

export async function discardIfGated(ui) {
  if (await gate(ui.page).count())
    for (const name of ['Discard all', 'Discard for good']) await button(gate(ui.page), name).click()
  await isOpen(ui)
  assert.equal(await ui.page.getByText(/turn failed/i).count(), 0)
}
