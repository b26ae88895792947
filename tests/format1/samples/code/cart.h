/* Prices. */
#ifndef CART_H
#define CART_H
static inline int total(int count) { return count * 17; }
#endif
