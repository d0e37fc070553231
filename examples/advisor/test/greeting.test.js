import assert from 'node:assert/strict'
import { test } from 'node:test'
import { greet } from '../src/shop.js'

test('the greeting is spelled right', () => {
  assert.equal(greet('Ada'), 'Hello, Ada!')
})
