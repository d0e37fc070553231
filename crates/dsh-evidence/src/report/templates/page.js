// The page is complete without this script, which adds the cursor and two buttons.

/** @typedef {{ element: HTMLElement, start: number, end: number }} Step */
/** @typedef {{ list: HTMLElement, readout?: HTMLElement, steps: Step[], current?: HTMLElement }} Run */

/** @type {(parent: ParentNode, selector: string) => HTMLElement[]} */
const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)])
/** @type {(parent: ParentNode, selector: string) => HTMLElement} */
const one = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector))

for (const control of all(document, '[data-needs-script]')) control.hidden = false

document.querySelector('#theme')?.addEventListener('click', () => {
  const root = document.documentElement
  const dark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches
  root.dataset.theme = dark ? 'light' : 'dark'
})

document.querySelector('#copy')?.addEventListener('click', () => {
  // A sandboxed frame has no clipboard API, but may copy its own selection.
  getSelection()?.selectAllChildren(one(document, '#command'))
  document.execCommand('copy')
})

for (const timeline of all(document, '.timeline')) attachCursor(timeline)

/** @param {HTMLElement} timeline */
function attachCursor(timeline) {
  const area = one(timeline, '.tracks')
  const slider = /** @type {HTMLInputElement} */ (one(timeline, 'input'))
  const cursor = one(timeline, '.cursor')
  const clock = one(timeline, '.legend output')
  const total = Number(slider.max)
  /** @type {Run[] | undefined} */
  let loaded
  // Read on first use: a long run has thousands of steps, and a trial hundreds of timelines.
  function runs() {
    loaded ??= all(timeline, '.steps').map((list, index) => ({
      list,
      readout: all(area, 'output')[index],
      steps: all(list, '[data-start]').map((element) => ({
        element,
        start: Number(element.dataset.start),
        end: Number(element.dataset.end),
      })),
    }))
    return loaded
  }

  /** @param {number} time */
  function moveTo(time) {
    slider.valueAsNumber = time
    cursor.hidden = false
    cursor.style.left = `${(100 * time) / total}%`
    clock.textContent = `${(time / 1000).toFixed(total < 10000 ? 2 : 1)}s`
    for (const run of runs()) {
      run.current?.classList.remove('now')
      run.current = run.steps.findLast((step) => step.start <= time && time <= step.end)?.element
      run.current?.classList.add('now')
      run.readout?.replaceChildren(run.current ? describe(run.current) : '')
    }
    slider.setAttribute(
      'aria-valuetext',
      [clock.textContent, ...runs().map((run) => run.readout?.textContent)].join('; '),
    )
  }

  function openCurrent() {
    for (const { current, list } of runs()) {
      if (!current || current.hidden) continue
      current.setAttribute('open', '')
      current.closest('.group')?.setAttribute('open', '')
      list.scrollTop += current.getBoundingClientRect().top - list.getBoundingClientRect().top
    }
  }

  /** @param {MouseEvent} event */
  function follow(event) {
    const { left, width } = area.getBoundingClientRect()
    moveTo(Math.round(total * Math.min(1, Math.max(0, (event.clientX - left) / width))))
  }

  /** @param {boolean} forward */
  function jump(forward) {
    const now = slider.valueAsNumber
    const starts = runs().flatMap((run) => run.steps.map((step) => step.start))
    moveTo(
      forward
        ? starts.reduce((next, start) => (start > now && start < next ? start : next), total)
        : starts.reduce((last, start) => (start < now && start > last ? start : last), 0),
    )
  }

  area.addEventListener('pointermove', follow)
  area.addEventListener('click', (event) => {
    follow(event)
    openCurrent()
  })
  slider.addEventListener('input', () => moveTo(slider.valueAsNumber))
  slider.addEventListener('keydown', (event) => {
    if (event.key === 'Enter') openCurrent()
    else if (event.key === 'ArrowRight' || event.key === 'ArrowLeft') jump(event.key === 'ArrowRight')
    else return
    event.preventDefault()
  })
}

/** @param {HTMLElement} step */
function describe(step) {
  return (
    all(step, 'summary b, summary code')
      .map((part) => part.textContent)
      .join(' ') || step.textContent
  )
}
