// Where the keyboard's focus goes when the button that held it disappears.
import { useEffect, useRef, useState } from 'react'

/** A round's end removes its Stop buttons and blocks the composer, either of which may have held the focus. */
export function useFocusAtEnd(isRunning: boolean, isGate: boolean) {
  const target = useRef<HTMLElement>(null)
  const hasRun = useRef(false)
  useEffect(() => {
    hasRun.current ||= isRunning
    if (isRunning || !isGate || !hasRun.current) return
    hasRun.current = false
    requestAnimationFrame(() => {
      const { activeElement, body } = document
      if (activeElement === body || activeElement?.closest('[data-composer-card]'))
        target.current?.focus({ preventScroll: true })
    })
  }, [isRunning, isGate])
  return target
}

/** After `request()`, focuses `target` as soon as the page is ready, and after the effects of that render. */
export function useFocusWhenReady(isReady: boolean) {
  const target = useRef<HTMLDivElement>(null)
  const [isRequested, setRequested] = useState(false)
  useEffect(() => {
    if (!isRequested || !isReady) return
    setRequested(false)
    requestAnimationFrame(() => target.current?.focus())
  }, [isRequested, isReady])
  return { target, request: () => setRequested(true) }
}
