import { useSyncExternalStore } from 'react'

/** A value outside React that components can follow. */
export class Cell<T> {
  private readonly listeners = new Set<() => void>()

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value
    for (const listener of this.listeners) listener()
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }
}

export function useCell<T>(cell: Cell<T>): T {
  return useSyncExternalStore(cell.subscribe, () => cell.value)
}
