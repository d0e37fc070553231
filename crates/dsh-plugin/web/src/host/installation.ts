// What is installed around the shim: its own package and the dshx executable.
import { accessSync, constants, readFileSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const bundle = fileURLToPath(new URL('..', import.meta.url))
const fileName = process.platform === 'win32' ? 'dshx.exe' : 'dshx'

export function manifestField(file: string, name: string): string | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8'))[name]
  } catch {
    return undefined
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

export const version = manifestField(join(bundle, 'package.json'), 'version') ?? 'unknown'

/** The executable that installed this bundle, else the one packed inside it, else the one on PATH. */
export function findExecutable(): string | undefined {
  // A relative entry would resolve inside a workspace, where a model can write.
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute)
  const packed = join(bundle, 'bin', `${process.platform}-${process.arch}`)
  return [
    manifestField(join(bundle, 'executable.json'), 'path'),
    ...[packed, ...onPath].map((folder) => join(folder, fileName)),
  ].find((path) => path !== undefined && isExecutable(path))
}
