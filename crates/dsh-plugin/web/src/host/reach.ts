// Which paths a child's file tools may use. They run in DSH's own process, where no sandbox holds.
import { lstatSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path'
import type { PathRule, Right } from '../generated'

const ORDER: Right[] = ['none', 'read', 'write']
const weaker = (a: Right, b: Right) => (ORDER.indexOf(a) < ORDER.indexOf(b) ? a : b)

/** Where a path leads, also if its end does not exist yet. Nothing for a link that leads nowhere. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path)
  } catch {
    try {
      if (dirname(path) === path || basename(path) === '..') return undefined
      if (lstatSync(path, { throwIfNoEntry: false })) return undefined
    } catch {
      return undefined
    }
    const folder = realPath(dirname(path))
    return folder && join(folder, basename(path))
  }
}

/** What all hard links to a file have in common, if it has several. */
function sharedIdentity(path: string): string | undefined {
  try {
    const file = statSync(path, { bigint: true })
    return file.isFile() && file.nlink > 1 ? `${file.dev}:${file.ino}` : undefined
  } catch {
    return undefined
  }
}

/** The rule for the nearest folder above a path decides. */
export class Reach {
  private readonly rights = new Map<string, Right>()
  private readonly hiddenFiles = new Set<string | undefined>()

  constructor(
    rules: PathRule[],
    private readonly elsewhere: Right,
  ) {
    for (const { path, right } of rules) {
      const real = realPath(path) ?? resolve(path)
      this.rights.set(real, weaker(right, this.rights.get(real) ?? right))
      if (right === 'none') this.hiddenFiles.add(sharedIdentity(real))
    }
    this.hiddenFiles.delete(undefined)
  }

  rightTo(folder: string, path: string): Right {
    return this.targets(folder, path)
      .map((real) => (real === undefined ? 'none' : (this.ruleFor(real) ?? this.elsewhere)))
      .reduce(weaker)
  }

  /** Whether a rule names it as unreadable. */
  hides(folder: string, path: string): boolean {
    return this.targets(folder, path).some((real) => real !== undefined && this.ruleFor(real) === 'none')
  }

  private targets(folder: string, path: string): (string | undefined)[] {
    // After a link, `..` leads Node's `resolve` and the system to different places.
    const readings = new Set([resolve(folder, path), isAbsolute(path) ? path : folder + sep + path])
    return [...readings].map(realPath)
  }

  private ruleFor(real: string): Right | undefined {
    if (this.hiddenFiles.size > 0 && this.hiddenFiles.has(sharedIdentity(real))) return 'none'
    for (let path = real; ; path = dirname(path)) {
      const right = this.rights.get(path)
      if (right || dirname(path) === path) return right
    }
  }
}
