import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from '../src/checkout.js'

const mugs = (quantity) => ({ name: 'Mug', cents: 1200, quantity })

test('one mug pays for shipping', () => {
  assert.equal(total([mugs(1)]), 1699)
})

test('three mugs cost three times as much', () => {
  assert.equal(total([mugs(3)]), 4099)
})

test('five mugs ship for free', () => {
  assert.equal(total([mugs(5)]), 6000)
})
