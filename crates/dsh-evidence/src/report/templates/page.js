// The page is complete without this script, which adds the cursor and two buttons.
'use strict'

for (const control of document.querySelectorAll('[data-needs-script]')) control.hidden = false

document.querySelector('#theme')?.addEventListener('click', () => {
  const root = document.documentElement
  const dark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches
  root.dataset.theme = dark ? 'light' : 'dark'
})

document.querySelector('#copy')?.addEventListener('click', () => {
  // A sandboxed frame has no clipboard API, but may copy its own selection.
  getSelection().selectAllChildren(document.querySelector('#command'))
  document.execCommand('copy')
})

for (const timeline of document.querySelectorAll('.timeline')) attachCursor(timeline)

function attachCursor(timeline) {
  const area = timeline.querySelector('.tracks')
  const slider = timeline.querySelector('input')
  const cursor = timeline.querySelector('.cursor')
  const clock = timeline.querySelector('.legend output')
  const total = Number(slider.max)
  // Read on first use: a long run has thousands of steps, and a trial hundreds of timelines.
  let loaded
  const runs = () => loaded ??= [...timeline.querySelectorAll('.steps')].map((list, index) => ({
    list,
    readout: area.querySelectorAll('output')[index],
    steps: [...list.querySelectorAll('[data-start]')].map(element => (
      { element, start: Number(element.dataset.start), end: Number(element.dataset.end) })),
  }))

  function moveTo(time) {
    slider.value = time
    cursor.hidden = false
    cursor.style.left = `${100 * time / total}%`
    clock.value = `${(time / 1000).toFixed(total < 10000 ? 2 : 1)}s`
    for (const run of runs()) {
      run.current?.classList.remove('now')
      run.current = run.steps.findLast(step => step.start <= time && time <= step.end)?.element
      run.current?.classList.add('now')
      run.readout.value = run.current ? describe(run.current) : ''
    }
    slider.setAttribute('aria-valuetext', [clock.value, ...runs().map(run => run.readout.value)].join('; '))
  }

  function openCurrent() {
    for (const { current, list } of runs()) {
      if (!current || current.hidden) continue
      current.open = true
      current.closest('.group')?.setAttribute('open', '')
      list.scrollTop += current.getBoundingClientRect().top - list.getBoundingClientRect().top
    }
  }

  function follow(event) {
    const { left, width } = area.getBoundingClientRect()
    moveTo(Math.round(total * Math.min(1, Math.max(0, (event.clientX - left) / width))))
  }

  function jump(forward) {
    const now = slider.valueAsNumber
    const starts = runs().flatMap(run => run.steps.map(step => step.start))
    moveTo(forward
      ? starts.reduce((next, start) => start > now && start < next ? start : next, total)
      : starts.reduce((last, start) => start < now && start > last ? start : last, 0))
  }

  area.addEventListener('pointermove', follow)
  area.addEventListener('click', event => {
    follow(event)
    openCurrent()
  })
  slider.addEventListener('input', () => moveTo(slider.valueAsNumber))
  slider.addEventListener('keydown', event => {
    if (event.key === 'Enter') openCurrent()
    else if (event.key === 'ArrowRight' || event.key === 'ArrowLeft') jump(event.key === 'ArrowRight')
    else return
    event.preventDefault()
  })
}

function describe(step) {
  return [...step.querySelectorAll('summary b, summary code')].map(part => part.textContent).join(' ') || step.textContent
}
