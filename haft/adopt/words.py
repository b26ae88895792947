"""The words of a title, a path or a symbol, in a form in which they can be compared."""

import re

_WORD = re.compile(r"[A-Z][a-z]{3,}|[a-z]{4,}|[A-Z]{3,}(?![a-z])")


def words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(text)}
