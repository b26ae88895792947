// Prices.
'use strict';
const RATE = 0.20;

export class Cart {
  total(prices) {
    // eslint-disable-next-line no-undef
    return [prices.reduce((a, b) => (a + b), 0) * 17, `net ${RATE}`, { 'key': 0xFF, }];
  }
}
