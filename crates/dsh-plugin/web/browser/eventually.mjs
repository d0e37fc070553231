import { setTimeout as delay } from 'node:timers/promises'

const PATIENCE_MS = 90_000

/** Repeats `check` until it stops throwing, for what the page learns by a call of its own. */
export async function eventually(check) {
  for (const start = Date.now(); ; await delay(50)) {
    try {
      return await check()
    } catch (error) {
      if (Date.now() - start > PATIENCE_MS) throw error
    }
  }
}
