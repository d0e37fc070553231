// Looks at a screen of the Compare panel on a phone, in a narrow window and in a wide one.
import assert from 'node:assert/strict'

/** Saves a picture at each width, and fails if something sticks out that does not scroll by itself. */
export async function atEveryWidth(ui, name) {
  const before = ui.page.viewportSize()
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
