// A button that commits, pays or destroys must not take a click that was aimed at something else.
import { type MouseEvent, type PointerEvent, useLayoutEffect, useRef, useState } from 'react'

/** Longer than a double click. */
const UNARMED_MS = 700
/** How far apart the two taps of a double tap can be. */
const TAP_SLOP_PX = 24

let lastMove: globalThis.PointerEvent | undefined
let lastPress: globalThis.PointerEvent | undefined

export function followPointer(): () => void {
  const listening = new AbortController()
  const options = { capture: true, passive: true, signal: listening.signal }
  addEventListener('pointermove', (event) => (lastMove = event), options)
  addEventListener('pointerdown', (event) => (lastPress = event), options)
  return () => listening.abort()
}

/** Whether the button came to the pointer, and not the pointer to the button. */
function hasSlidUnder({ clientX, clientY, pointerType, timeStamp }: PointerEvent): boolean {
  const distance = (to?: globalThis.PointerEvent) =>
    to ? Math.hypot(to.clientX - clientX, to.clientY - clientY) : Infinity
  const isAfterPress = timeStamp - (lastPress?.timeStamp ?? -Infinity) < UNARMED_MS
  return (
    (pointerType === 'mouse' && distance(lastMove) === 0) ||
    (isAfterPress && distance(lastPress) < TAP_SLOP_PX)
  )
}

/**
 * Ignores the pointer for a moment after the button appears, slides under it or changes its
 * `meaning`. The keyboard is never held up: its focus does not land on such a button by itself.
 */
export function useArming(meaning: string, onClick?: (event: MouseEvent<HTMLButtonElement>) => void) {
  const [isShownArmed, setShownArmed] = useState(false)
  const timer = useRef<ReturnType<typeof setTimeout>>()
  const disarm = () => {
    clearTimeout(timer.current)
    setShownArmed(false)
    timer.current = setTimeout(() => {
      timer.current = undefined
      setShownArmed(true)
    }, UNARMED_MS)
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: it starts again with each meaning
  useLayoutEffect(() => {
    disarm()
    return () => clearTimeout(timer.current)
  }, [meaning])
  return {
    'aria-disabled': !isShownArmed || undefined,
    onPointerEnter: (event: PointerEvent) => hasSlidUnder(event) && disarm(),
    onClick(event: MouseEvent<HTMLButtonElement>) {
      const isByPointer = event.detail > 0
      // Someone who keeps clicking has not seen it yet.
      const isEarly = isByPointer && timer.current !== undefined
      if (isEarly) disarm()
      // An ignored click must not submit its form either.
      if (isEarly || event.detail > 1) event.preventDefault()
      else onClick?.(event)
    },
  }
}
