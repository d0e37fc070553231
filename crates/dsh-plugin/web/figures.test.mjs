import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { test } from 'node:test'
import { transform } from 'esbuild'

const read = (path) => readFile(new URL(path, import.meta.url), 'utf8')
const { code } = await transform(await read('src/client/frame/format.ts'), { loader: 'ts' })
const format = await import(`data:text/javascript,${encodeURIComponent(code)}`)

for (const [name, cases] of Object.entries(JSON.parse(await read('figures.generated.json')))) {
  test(`${name} is written as in Rust`, () => {
    for (const [value, text] of cases) assert.equal(format[name](value), text)
  })
}
