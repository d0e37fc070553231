import assert from 'node:assert/strict'
import { test } from 'node:test'
import { uploadAll } from '../src/shop.js'

test('each upload that fails is tried once more', { timeout: 2000 }, async () => {
  const tried = new Set()
  const send = async (file) => {
    if (tried.has(file)) return file
    tried.add(file)
    throw new Error('connection reset')
  }
  assert.deepEqual(await uploadAll(['a', 'b', 'c'], send), ['a', 'b', 'c'])
})
