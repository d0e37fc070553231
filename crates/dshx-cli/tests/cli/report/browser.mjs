// Uses the reports in the folder given, as their readers would.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { launch } from '../../../../dsh-plugin/web/browser/chromium.mjs'

const file = (name) => join(process.argv[2], `${name}.html`)
const browser = await launch()
const page = await browser.newPage({ viewport: { width: 1200, height: 900 } })
page.setDefaultTimeout(90_000)
const problems = []
page.on('pageerror', (error) => problems.push(error.message))
page.on('console', (line) => line.type() === 'error' && problems.push(line.text()))
page.on('request', (request) => request.isNavigationRequest() || problems.push(`loaded ${request.url()}`))

const open = (name) => page.goto(pathToFileURL(file(name)).href)
const shot = (name) =>
  page.screenshot({ path: join(process.env.DSHX_SCREENSHOTS, `report-${name}.png`), fullPage: true })
const ground = (frame = page) =>
  frame.locator('body').evaluate((body) => getComputedStyle(body).backgroundColor)
const readouts = (frame = page) => frame.locator('.track output:visible').allTextContents()
const [LIGHT, DARK] = ['rgb(246, 247, 249)', 'rgb(19, 20, 23)']

const checks = {
  async 'one cursor shows and opens what each run did at that moment'() {
    await open('round')
    const tracks = page.locator('.tracks')
    await tracks.click({ position: { x: (await tracks.boundingBox()).width * 0.5, y: 40 } })
    assert.deepEqual(await page.locator('.track output').allTextContents(), [
      'bash npm test',
      '',
      'bash npm test',
    ])
    assert.match(
      await page.locator('.step[open]').first().innerText(),
      /command: npm test[\s\S]*exit code: 1/,
    )
    assert.deepEqual((await page.locator('.diff .added td').allInnerTexts()).slice(0, 2), ['', '13'])
    await shot('round')
  },

  async 'the keyboard reaches the theme, the cursor and a call'() {
    await open('round')
    assert.equal(await ground(), LIGHT)
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key)
    assert.equal(await ground(), DARK)
    await page.keyboard.press('Tab')
    for (let n = 0; n < 30 && (await readouts())[0] !== 'bash npm test'; n++)
      await page.keyboard.press('ArrowRight')
    await page.keyboard.press('Enter')
    assert.match(await page.locator('.step[open]').first().innerText(), /exit code: 1/)
  },

  async 'a trial plots every pair, and each opens to its evidence'() {
    await page.emulateMedia({ colorScheme: 'dark' })
    await open('trial')
    assert.equal(await ground(), DARK)
    await page.emulateMedia({ colorScheme: 'light' })
    assert.equal(await page.locator('.plot .dot').count(), 4 * 12)
    await shot('trial')
    await page.locator('.pair > summary').last().press('Enter')
    await page.getByText('candidate-12').waitFor()
    assert.equal(await page.locator('.tracks:visible').count(), 1)
  },

  async 'model text stays text'() {
    await open('hostile')
    assert.equal(await page.evaluate(() => window.hacked), undefined)
    assert.equal(await page.locator('img, a, script').count(), 1)
    assert.match(await page.locator('blockquote').innerText(), /<\/script><\/details><img src=x/)
  },

  async 'a run of 5,000 steps lays out only what is opened'() {
    await open('long')
    const laidOut = () =>
      page.evaluate(() => [...document.querySelectorAll('main *')].filter((e) => e.checkVisibility()).length)
    assert.equal(await page.locator('.step').count(), 0)
    assert((await laidOut()) < 1000)
    await page.getByRole('slider').focus()
    for (const key of ['End', 'ArrowLeft', 'Enter']) await page.keyboard.press(key)
    assert.deepEqual(await readouts(), ['bash make part-4999', 'bash make part-4999'])
    assert((await laidOut()) < 4000)
  },

  async 'the cursor crosses from one late group to the next'() {
    await open('long')
    for (const [from, key, call] of [
      ['2999700', 'ArrowRight', 'part 3000'],
      ['4000000', 'ArrowLeft', 'bash make part-3999'],
    ]) {
      await page.getByRole('slider').fill(from)
      await page.getByRole('slider').press(key)
      assert((await readouts())[0].includes(call), `${key}: ${await readouts()}`)
    }
  },

  async 'every step of a long run can be opened, as text, with scripts or without'() {
    await open('long')
    const plain = await browser.newPage({ javaScriptEnabled: false })
    await plain.goto(pathToFileURL(file('long')).href)
    await page.locator('.group').evaluateAll((groups) => {
      for (const group of groups) {
        group.open = true
        group.open = false
      }
    })
    await page.locator('.group noscript').first().waitFor({ state: 'detached' })
    for (const reader of [page, plain]) {
      assert.equal(await reader.locator('.step').count(), 20_000)
      assert.equal(await reader.locator('img, a, script').count(), 1)
      assert.match(await reader.locator('.step pre').last().textContent(), /<\/noscript>.*<img src=x/)
    }
    await plain.close()
  },

  async 'it works in a sandboxed frame, in the theme it was given'() {
    await page.goto('about:blank')
    await page.setContent('<iframe sandbox="allow-scripts" width="900" height="800"></iframe>')
    await page
      .locator('iframe')
      .evaluate((frame, html) => frame.setAttribute('srcdoc', html), readFileSync(file('round-zh'), 'utf8'))
    const frame = page.frameLocator('iframe')
    await frame.getByRole('slider').fill('5800')
    assert.equal((await readouts(frame))[0], 'bash npm test')
    assert.equal(await ground(frame), DARK)
  },

  async 'nothing is wider than a phone'() {
    await page.setViewportSize({ width: 375, height: 700 })
    for (const name of ['round-zh', 'trial-zh', 'mixed-zh', 'hostile', 'arms']) {
      await open(name)
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, name)
      await shot(`phone-${name}`)
    }
  },

  async 'at 420 pixels the differences of a pair are not cut'() {
    await page.setViewportSize({ width: 420, height: 700 })
    await open('trial')
    await page.locator('.pair > summary').first().click()
    const figures = page.locator('.pair[open] .scroll')
    assert.equal(await figures.evaluate((box) => box.scrollWidth - box.clientWidth), 0)
    assert.match(await figures.locator('tr', { hasText: 'Cache hit' }).textContent(), /\d points$/)
  },

  async 'a mark of the grid opens its run alone'() {
    await open('arms')
    for (const name of ['3:arm7', '12:baseline']) {
      await page.locator(`#grid a[title^="${name}:"]`).click()
      assert.deepEqual(await page.locator('.run:visible h3').allTextContents(), [`Run ${name}`])
    }
  },

  async 'no label or marker of a plot covers another'() {
    const overlaps = (selector) =>
      page.locator(selector).evaluateAll((all) => {
        const boxes = all.map((it) => it.getBoundingClientRect()).filter((box) => box.width > 0)
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
        return [boxes.length > 5, boxes.filter((a) => boxes.some((b) => a !== b && meet(a, b))).length]
      })
    await page.setViewportSize({ width: 420, height: 700 })
    await open('arms')
    assert.deepEqual(await overlaps('.scatter .mark'), [true, 0])
    assert.deepEqual(await overlaps('.scatter .tick'), [true, 0])
    for (const card of ['trial', 'arms']) {
      await page.setContent(readFileSync(join(process.argv[2], `${card}.svg`), 'utf8'))
      assert.deepEqual(await overlaps('.tick'), [true, 0], card)
    }
  },
}

for (const [promise, check] of Object.entries(checks)) {
  test(promise, async () => {
    problems.length = 0
    await page.emulateMedia({ colorScheme: 'light' })
    await check()
    assert.deepEqual(problems, [])
  })
}
after(() => browser.close())
