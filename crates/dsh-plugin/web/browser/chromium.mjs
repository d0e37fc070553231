// The machine's Chromium, driven by the pinned playwright-core.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, join } from 'node:path'

const { DSHX_NODE_MODULES, DSHX_CHROMIUM, PATH } = process.env
const { chromium } = createRequire(join(DSHX_NODE_MODULES, 'x'))('playwright-core')
const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
  PATH.split(delimiter).map((folder) => join(folder, name)),
)
const executablePath = DSHX_CHROMIUM ?? onPath.find(existsSync)
assert(executablePath, 'these tests need Chromium: put it on PATH, or set DSHX_CHROMIUM')

export const launch = () => chromium.launch({ executablePath })
