#!/usr/bin/env node
// Runs the executable for this machine as if it had been called directly.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { fileURLToPath } from 'node:url'

const platform = `${process.platform}-${process.arch}`
const name = process.platform === 'win32' ? 'dshx.exe' : 'dshx'
const executable = fileURLToPath(new URL(`${platform}/${name}`, import.meta.url))

/** @param {string} cause */
function fail(cause) {
  console.error(`error: ${cause}; \`cargo install dshx-cli\` builds dshx from source`)
  process.exit(1)
}

if (!existsSync(executable)) fail(`this package has no executable for ${platform}`)
// dshx saves its work when it is told to stop, so wait for it. On Windows the console tells it,
// and `kill` would end it at once. Listen before it starts, or an early signal would orphan it.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => process.platform !== 'win32' && child.kill(signal))
}
const child = spawn(executable, process.argv.slice(2), { stdio: 'inherit' })
child.on('error', (error) => fail(`cannot run ${executable}: ${error.message}`))
child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code))
