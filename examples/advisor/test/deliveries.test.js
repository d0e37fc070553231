import assert from 'node:assert/strict'
import { test } from 'node:test'
import { weekly } from '../src/shop.js'

process.env.TZ = 'Europe/Berlin'

test('every delivery comes at nine', () => {
  const hours = weekly(new Date(2026, 2, 16, 9), 4).map((date) => date.getHours())
  assert.deepEqual(hours, [9, 9, 9, 9])
})
