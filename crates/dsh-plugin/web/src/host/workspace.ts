// DSH's sandbox confines writes only. This keeps a read-only child's reading inside its workspace.
import { realpathSync } from 'node:fs'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import type { Execution } from './dsh'

const PATH_ARGUMENTS = new Map([
  ['read', 'file_path'],
  ['read_image', 'file_path'],
  ['grep', 'path'],
  ['glob', 'path'],
])

/** The reason to deny a call. It is the same for a missing path, so it tells nothing of the outside. */
export function readsOutside(call: Execution, root: string, folder: string): string | undefined {
  const argument = PATH_ARGUMENTS.get(call.name)
  if (!argument) return undefined
  const path = String((call.arguments as Record<string, unknown> | null)?.[argument] ?? '.')
  const isInside = (reading: string) => {
    try {
      const inside = relative(realpathSync.native(root), realpathSync.native(reading))
      return inside.split(sep)[0] !== '..' && !isAbsolute(inside)
    } catch {
      return false
    }
  }
  // After a link, `..` leads Node's `resolve` and the system to different places.
  const readings = [resolve(folder, path), isAbsolute(path) ? path : folder + sep + path]
  return readings.every(isInside) ? undefined : `${path} does not exist within the workspace.`
}
