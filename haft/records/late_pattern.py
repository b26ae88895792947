"""Regular expressions that are compiled at their first use. Most records need few of those that the readers have."""

import re
from typing import cast


def late_pattern(text: str, flags: int = 0) -> re.Pattern[str]:
    """It has a pattern's methods, but the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Late(text, flags))


class _Late:
    def __init__(self, text: str, flags: int) -> None:
        self._text = text
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        """Python calls this only for an attribute that is not set yet."""
        value = getattr(re.compile(self._text, self._flags), name)
        setattr(self, name, value)
        return value
