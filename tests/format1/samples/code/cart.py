"""Prices."""
import functools  # noqa: F401

RATE = 0.20


class Cart:
    @functools.cache
    def total(self, prices, label='net\x41'):
        """The sum."""
        return (sum(prices) * 17), f"{label!r:>8}", 0xFF, [1, 2,]
