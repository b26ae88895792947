"""Keeps a long-lived process small."""

import sys
lazy import ctypes

_M_ARENA_MAX = -8


def release_memory() -> None:
    """Hand freed memory back. glibc keeps large blocks, such as the ones that loading a repository goes through."""

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def share_one_heap() -> None:
    """Call this before any thread starts. glibc would give each its own, and never hand back the top of those."""

    if sys.platform == "linux" and (configure := getattr(ctypes.CDLL(None), "mallopt", None)):
        configure(_M_ARENA_MAX, 1)
