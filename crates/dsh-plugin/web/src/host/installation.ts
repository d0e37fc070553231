// What is installed around the shim: its own package, the dshx executable and DSH.
import { accessSync, constants, readFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const bundle = fileURLToPath(new URL('..', import.meta.url))
const fileName = process.platform === 'win32' ? 'dshx.exe' : 'dshx'

function field(file: string, name: string): string | undefined {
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

export const version = field(join(bundle, 'package.json'), 'version') ?? 'unknown'

/** The executable that installed this bundle, else the one packed inside it, else the one on PATH. */
export function findExecutable(): string | undefined {
  // A relative entry would resolve inside a workspace, where a model can write.
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute)
  const packed = join(bundle, 'bin', `${process.platform}-${process.arch}`)
  return [
    field(join(bundle, 'executable.json'), 'path'),
    ...[packed, ...onPath].map((folder) => join(folder, fileName)),
  ].find((path) => path !== undefined && isExecutable(path))
}

export function dshVersion(): string | undefined {
  // From npm the entry is a link to resolve. Inside the executable of DSH 0.1, resolving it throws.
  for (const locate of [realpathSync, String]) {
    try {
      const boot = createRequire(locate(process.argv[1] ?? '')).resolve('@deepseek-ai/dsh-app-boot')
      return field(join(dirname(boot), '..', 'package.json'), 'version')
    } catch {}
  }
  return undefined
}

/** The range of `engines.dsh`, which older DSH releases do not enforce themselves. */
export function isSupported(dsh: string): boolean {
  return /^0\.2\.[1-9]/.test(dsh)
}
