"""The regular expressions that users write. RE2 matches them in linear time."""

from functools import lru_cache
from typing import Any

import re2


@lru_cache(1024)
def compiled(pattern: str) -> Any:
    """A pattern for UTF-8 bytes, in which `^` and `$` match at each line."""
    return _compile(f"(?m){pattern}")


def fault(pattern: str) -> str:
    """Why RE2 refuses a pattern, or ""."""
    try:
        _compile(pattern)
    except re2.error as error:
        return str(error.args[0], errors="replace")
    return ""


def _compile(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    return re2.compile(pattern.encode(errors="surrogateescape"), options)
