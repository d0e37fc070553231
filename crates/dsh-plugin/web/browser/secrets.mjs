import { button, round } from './chat.mjs'

const card = (page) => round(page).getByRole('article', { name: 'Candidate A' })

export async function startFromTheLastCommit(ui) {
  const { page } = ui
  await ui.send('Add an example of the settings')
  await button(page, 'Allow and start').click()
  await page.getByText('Likely secrets, such as .env, are left out.').waitFor()
  await ui.shot('chat-uncommitted')
  await button(page, 'Start from the last commit').click()
  await round(page, 'finished').waitFor()
  await card(page).getByText('Check passed').first().waitFor()
}

export async function adoptingAsksFirst({ page, shot }) {
  await card(page).getByText('your secrets, in these files: .env.example').waitFor()
  await button(card(page), 'Adopt this result').click()
  await button(card(page), 'Commit it with the secret').scrollIntoViewIfNeeded()
  await shot('chat-secret')
}

export async function commitWithTheSecret({ page }) {
  await button(card(page), 'Commit it with the secret').click()
  await round(page, 'adopted').waitFor()
}
