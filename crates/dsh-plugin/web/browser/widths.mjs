// Looks at a screen of the Compare panel on a phone, in a narrow window and in a wide one.
import assert from 'node:assert/strict'
import { eventually } from './eventually.mjs'

/** Saves a picture at each width, and fails if something sticks out that does not scroll by itself. */
export async function atEveryWidth(ui, name) {
  const before = ui.page.viewportSize()
  // A guarded button that slid under the pointer would ignore the next click.
  await ui.page.mouse.move(0, 0)
  for (const width of [390, 640, 1280]) {
    await ui.page.setViewportSize({ width, height: 1400 })
    await ui.page.waitForFunction(() =>
      document.getAnimations().every((it) => it.effect.getTiming().iterations > 1),
    )
    await ui.shot(`${name}-${width}`)
    const cut = await ui.page.evaluate(() =>
      [...document.querySelectorAll('.dshx-panel, .dshx-panel-report, dialog[open] .dshx-dialog-body')]
        .filter((box) => box.scrollWidth > box.clientWidth + 1)
        .map((box) => box.className),
    )
    assert.deepEqual(cut, [], `${name} at ${width} px`)
  }
  await ui.page.setViewportSize(before)
}

/** The same for a part of DSH's own page, which must also keep most of a phone's width. */
export async function fitsEveryWidth(ui, name, selector) {
  const before = ui.page.viewportSize()
  for (const width of [390, 640, 1280]) {
    await ui.page.setViewportSize({ ...before, width })
    await eventually(async () => {
      const box = await ui.page
        .locator(selector)
        .last()
        .evaluate((node) => {
          const { left, right } = node.getBoundingClientRect()
          return { left, right, cut: node.scrollWidth - node.clientWidth }
        })
      const fits = box.left >= 0 && box.right <= width && box.right - box.left > 240 && box.cut <= 1
      assert.ok(fits, `${name} at ${width} px: ${JSON.stringify(box)}`)
    })
    await ui.shot(`${name}-${width}`)
  }
  await ui.page.setViewportSize(before)
}
