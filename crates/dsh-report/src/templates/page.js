// The page is complete without this script, which adds the cursor and two buttons.

/** @typedef {{ element: HTMLElement, start: number, end: number }} Step */
/** @typedef {{ list: HTMLElement, readout?: HTMLElement, current?: HTMLElement }} Run */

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

// In a sandboxed frame, following a link to a part of this page would load the frame's parent.
document.querySelector('#grid')?.addEventListener('click', (event) => {
  const link = /** @type {HTMLElement} */ (event.target).closest('a')
  if (!link) return
  event.preventDefault()
  const run = one(document, link.getAttribute('href') ?? '')
  for (const element of all(document, '.chosen')) element.classList.remove('chosen')
  for (const element of [link, run]) element.classList.add('chosen')
  run.closest('details')?.setAttribute('open', '')
  run.scrollIntoView()
  run.focus({ preventScroll: true })
})

for (const button of all(document, '[data-session]'))
  button.addEventListener('click', () => parent.postMessage({ openSession: button.dataset.session }, '*'))

for (const group of all(document, '.group')) group.addEventListener('toggle', () => parse(group))

for (const timeline of all(document, '.timeline')) attachCursor(timeline)

/** @param {HTMLElement} timeline */
function attachCursor(timeline) {
  const area = one(timeline, '.tracks')
  const slider = /** @type {HTMLInputElement} */ (one(timeline, 'input'))
  const cursor = one(timeline, '.cursor')
  const clock = one(timeline, '.legend output')
  const total = Number(slider.max)
  /** @type {Run[]} */
  const runs = all(timeline, '.steps').map((list, index) => ({ list, readout: all(area, 'output')[index] }))

  /** @param {number} time */
  function moveTo(time) {
    slider.valueAsNumber = time
    cursor.hidden = false
    cursor.style.left = `${(100 * time) / total}%`
    clock.textContent = `${(time / 1000).toFixed(total < 10000 ? 2 : 1)}s`
    for (const run of runs) {
      run.current?.classList.remove('now')
      run.current = stepsNear(run, time).findLast((step) => step.start <= time && time <= step.end)?.element
      run.current?.classList.add('now')
      run.readout?.replaceChildren(run.current ? describe(run.current) : '')
    }
    slider.setAttribute(
      'aria-valuetext',
      [clock.textContent, ...runs.map((run) => run.readout?.textContent)].join('; '),
    )
  }

  function openCurrent() {
    for (const { current, list } of runs) {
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
    const starts = runs.flatMap((run) => stepsNear(run, now).map((step) => step.start))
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

/**
 * Where scripts run, what a `noscript` holds is left as text, which loads many times faster.
 * @param {HTMLElement} group
 */
function parse(group) {
  const deferred = group.querySelector(':scope > noscript')
  if (deferred) deferred.outerHTML = deferred.textContent
}

/**
 * The steps under way at `time`, the last one before it and the next, among some others.
 * @param {Run} run
 * @param {number} time
 * @returns {Step[]}
 */
function stepsNear({ list }, time) {
  const groups = all(list, ':scope > .group')
  const starts = groups.map((group) => Number(group.dataset.from))
  const near = groups.filter(
    (group, at) =>
      (starts[at - 1] ?? 0) <= time && time <= Math.max(Number(group.dataset.to), starts[at + 1] ?? Infinity),
  )
  near.forEach(parse)
  return (groups.length > 0 ? near : [list])
    .flatMap((parent) => all(parent, '[data-start]'))
    .map((element) => ({ element, start: Number(element.dataset.start), end: Number(element.dataset.end) }))
}

/** @param {HTMLElement} step */
function describe(step) {
  return (
    all(step, 'summary b, summary code')
      .map((part) => part.textContent)
      .join(' ') || step.textContent
  )
}
