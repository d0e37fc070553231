// The browser's side of the benchmark of how soon a tool call shows on its card.
import { round, setSwitch } from './chat.mjs'

/** Runs a round, and returns when each `mark-…` was first drawn on a card. */
export async function marksDrawn(ui) {
  const { page } = ui
  await setSwitch(page, true)
  await page.evaluate(() => {
    window.drawn = {}
    new MutationObserver(() => {
      const text = document.querySelector('[data-dshx-round]')?.textContent ?? ''
      requestAnimationFrame(() => {
        for (const [mark] of text.matchAll(/mark-\w+-\d+\./g)) window.drawn[mark] ??= Date.now()
      })
    }).observe(document.body, { childList: true, characterData: true, subtree: true })
  })
  await ui.send('Go')
  await round(page, 'finished').waitFor()
  return page.evaluate(() => window.drawn)
}
