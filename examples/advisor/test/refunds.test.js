import assert from 'node:assert/strict'
import { test } from 'node:test'
import { refund } from '../src/shop.js'

test('no cent is lost', () => {
  assert.deepEqual(refund(100, [1, 1, 1]), [-34, -33, -33])
})

test('who paid nothing gets nothing', () => {
  assert.deepEqual(refund(101, [0, 1, 1]), [0, -51, -50])
})
