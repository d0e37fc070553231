// Opens report.html and plain.html of the folder given, in turn, and prints their timings as JSON.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { launch } from '../../../crates/dsh-plugin/web/browser/chromium.mjs'

const VISITS = 3
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))

async function visit(browser, name) {
  const page = await browser.newPage()
  page.setDefaultTimeout(300_000)
  await page.addInitScript(() => {
    window.longest = 0
    new PerformanceObserver((tasks) => {
      for (const task of tasks.getEntries()) window.longest = Math.max(window.longest, task.duration)
    }).observe({ type: 'longtask' })
  })
  await page.goto(pathToFileURL(join(process.argv[2], `${name}.html`)).href)
  await page.evaluate(painted)
  const load_ms = await page.evaluate(() => performance.now() - 100)
  if (name === 'report') {
    await page.evaluate(() => document.querySelector('input').focus())
    for (const key of ['End', 'ArrowLeft', 'Enter']) {
      await page.keyboard.press(key)
      await page.evaluate(painted)
    }
  }
  const longest_task_ms = await page.evaluate(() => window.longest)
  await page.close()
  return { load_ms, longest_task_ms }
}

const browser = await launch()
try {
  const visits = { report: [], plain: [] }
  for (let round = 0; round < VISITS; round++) {
    for (const [name, list] of Object.entries(visits)) list.push(await visit(browser, name))
  }
  console.log(JSON.stringify(visits))
} finally {
  await browser.close()
}
