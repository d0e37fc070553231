import assert from 'node:assert/strict'
import { test } from 'node:test'
import { quote } from '../src/shop.js'

test('each cart has its own price', () => {
  assert.equal(quote(new Map([['mug', 2]])), 2400)
  assert.equal(quote(new Map([['pot', 1]])), 3000)
})

test('a cart that changes gets a new price', () => {
  const cart = new Map([['mug', 1]])
  assert.equal(quote(cart), 1200)
  assert.equal(quote(cart.set('mug', 3)), 3600)
})
