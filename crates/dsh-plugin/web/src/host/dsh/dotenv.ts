// DSH loads `.env` files into its own variables, from where every command would inherit them.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseEnv } from 'node:util'

/** The variables that have their value from the `.env` in DSH's home, or where DSH was started. */
export function loadedVariables(home: string | undefined): string[] {
  return ['.', home ?? '.'].flatMap((folder) => {
    try {
      const entries = Object.entries(parseEnv(readFileSync(join(folder, '.env'), 'utf8')))
      return entries.filter(([name, value]) => process.env[name] === value).map(([name]) => name)
    } catch {
      return []
    }
  })
}
