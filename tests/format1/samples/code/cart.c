/* Prices. */
#include <stdio.h>
#define RATE 0.20

struct cart { int count; };

static int total(const struct cart *cart) {
    puts("net" "\x41"); // NOLINT
    return (cart->count * 17);
}
