// Runs inside DSH. What an agent's tools may reach. Each function throws if it cannot hold.
import { spawnSync } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import * as dsh from './adapter.mjs'

/** @typedef {import('./host.js').Context} Context */
/**
 * Of the paths that hold a file, the longest decides.
 * @typedef {{ hidden: string[], shown: string[] }} Files
 */
/**
 * `proof` is a command that succeeds only where `prefix` confines it.
 * @typedef {{ prefix: string[], proof: string[], withheld: string[] }} Commands
 */

/**
 * @param {string} folder
 * @param {string} path
 */
function holds(folder, path) {
  const inside = relative(folder, path)
  return inside.split(sep)[0] !== '..' && !isAbsolute(inside)
}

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
 * @returns {(real: string) => boolean}
 */
function hiding({ hidden, shown }) {
  /** @param {string[]} paths */
  const longestAbove = (paths) => {
    const folders = paths.map((path) => real(path) ?? path)
    return (/** @type {string} */ path) =>
      folders.reduce((most, folder) => (holds(folder, path) ? Math.max(most, folder.length) : most), 0)
  }
  const [hiddenBy, shownBy] = [longestAbove(hidden), longestAbove(shown)]
  return (path) => !isAbsolute(path) || hiddenBy(path) >= Math.max(shownBy(path), 1)
}

/**
 * For an agent that writes: its file tools run in DSH's own process, which can read its key.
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
export function confineCommands(ctx, { prefix, proof, withheld }) {
  const [program = '', ...args] = [...prefix, ...proof]
  const { status, error, stderr } = spawnSync(program, args, { encoding: 'utf8' })
  if (status !== 0) throw new Error(error?.message || stderr.trim() || `${program} does not hide DSH's files`)
  dsh.wrapProcesses(ctx, prefix, withheld)
}

/**
 * Allows only the tools that read, and only within `root`. Returns a test that fails once a
 * search has got past the filter.
 * @param {Context} ctx
 * @param {{ root: string, folder: string, files: Files }} workspace
 */
export function onlyRead(ctx, { root, folder, files }) {
  const [top, isHidden] = [realpathSync.native(root), hiding(files)]
  /** @param {string} path */
  const isReadable = (path) => {
    // After a link, `..` means one place to Node's `resolve` and another to the system.
    const readings = [resolve(folder, path), isAbsolute(path) ? path : folder + sep + path]
    return readings.map(real).every((found) => found && holds(top, found) && !isHidden(found))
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
