/** @typedef {{ name: string, cents: number, quantity: number }} Line */

const SHIPPING = 499
const FREE_SHIPPING_FROM = 5000

/**
 * What the customer pays, in cents.
 *
 * @param {Line[]} cart
 * @returns {number}
 */
export function total(cart) {
  const goods = cart.reduce((sum, line) => sum + line.cents, 0)
  const shipping = goods >= FREE_SHIPPING_FROM ? 0 : SHIPPING
  return goods + shipping
}
