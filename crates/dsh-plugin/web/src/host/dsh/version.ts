// DSH's version. It only words notices: what works is decided by the members that DSH has.
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { manifestField } from '../installation'

/** The oldest release that the plugin runs on, and the only one that it was tested on. */
const OLDEST = [0, 2, 1]
const TESTED = '0.2.1-rc.2'

export function dshVersion(): string | undefined {
  // From npm the entry is a link to resolve. Inside the executable of DSH 0.1, resolving it throws.
  for (const locate of [realpathSync, String]) {
    try {
      const boot = createRequire(locate(process.argv[1] ?? '')).resolve('@deepseek-ai/dsh-app-boot')
      return manifestField(join(dirname(boot), '..', 'package.json'), 'version')
    } catch {}
  }
  return undefined
}

function compare(version: string, other: number[]): number {
  const numbers = version.split(/\D+/).map(Number)
  return other.map((number, index) => (numbers[index] ?? 0) - number).find(Boolean) ?? 0
}

/** DSH 0.1 does not enforce `engines.dsh` itself. */
export const isTooOld = (version: string) => compare(version, OLDEST) < 0

export const isUntested = (version: string) => version !== TESTED
