// Runs inside DSH. What an agent's tools may reach. Each function throws if it cannot hold.
import { spawnSync } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { dirname, isAbsolute, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import * as dsh from './adapter.mjs'

/** @typedef {import('./host.js').Context} Context */
/**
 * Of the paths that hold a file, the longest decides.
 * @typedef {{ hidden: string[], shown: string[] }} Files
 */
/**
 * The words that confine a command, and the variables that it does not get.
 * @typedef {{ prefix: string[], withheld: string[] }} Commands
 */

/** @param {string} path */
function real(path) {
  try {
    return realpathSync.native(path)
  } catch {
    return undefined
  }
}

/**
 * @param {Files} files
 * @param {boolean} elsewhere whether a path that none of them holds is hidden
 * @returns {(real: string) => boolean}
 */
function hiding({ hidden, shown }, elsewhere = false) {
  /** @type {Map<string, boolean>} */
  const rules = new Map()
  for (const path of shown) rules.set(real(path) ?? path, false)
  for (const path of hidden) rules.set(real(path) ?? path, true)
  return (path) => {
    if (!isAbsolute(path)) return true
    let at = path
    while (!rules.has(at) && at !== dirname(at)) at = dirname(at)
    return rules.get(at) ?? elsewhere
  }
}

/**
 * File tools run in DSH's own process, which can read its key.
 * @param {Context} ctx
 * @param {Files} files
 */
export function hideFiles(ctx, files) {
  const isHidden = hiding(files)
  dsh.guardFiles(ctx, (path) => (isHidden(path) ? 'This run is not allowed to use that path.' : undefined))
}

/**
 * @param {Context} ctx
 * @param {Commands} commands
 */
export function confineCommands(ctx, { prefix, withheld }) {
  const cannotRead = ['/bin/sh', '-c', '! read -r line < "$0"', fileURLToPath(import.meta.url)]
  const [program = '', ...args] = [...prefix, ...cannotRead]
  const { status, error, stderr } = spawnSync(program, args, { encoding: 'utf8' })
  if (status !== 0) throw new Error(error?.message || stderr.trim() || `${program} does not hide DSH's files`)
  dsh.wrapProcesses(ctx, prefix, withheld)
}

/**
 * Allows only the tools that read, and only within `root`. Returns a test that fails once a
 * search has got past the filter.
 * @param {Context} ctx
 * @param {{ root: string, folder: string, hidden: string[] }} workspace
 */
export function onlyRead(ctx, { root, folder, hidden }) {
  const isHidden = hiding({ hidden, shown: [root] }, true)
  /** @param {string} path */
  const isReadable = (path) => {
    // After a link, `..` means one place to Node's `resolve` and another to the system.
    const readings = [resolve(folder, path), isAbsolute(path) ? path : folder + sep + path]
    return readings.map(real).every((found) => found && !isHidden(found))
  }

  let hasSearched = false
  let hasFiltered = false
  dsh.filterSearches(ctx, isReadable, () => {
    hasFiltered = true
  })
  dsh.guardTools(ctx, (call) => {
    const argument = dsh.READERS.get(call.name)
    if (!argument) return 'Only read, grep and glob are available.'
    const path = String(call.arguments?.[argument] ?? '.')
    // One answer for every case, so that it tells nothing about what it hides.
    if (!isReadable(path)) return `${path} does not exist within the workspace, or may hold secrets.`
    hasSearched ||= dsh.isSearch(call.name)
    return undefined
  })
  return () => hasFiltered || !hasSearched
}
