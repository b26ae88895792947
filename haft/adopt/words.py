"""The words of a title, a path or a symbol, in a form in which they can be compared."""

import re

_WORD = re.compile(r"[A-Z][a-z]{2,}|[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_PLURAL = re.compile(r"(?<!s)s$")
_EMPTY = frozenset(
    {"add", "all", "and", "any", "are", "but", "for", "not", "now", "one", "own", "per", "the", "use", "via"}
    | {"cmd", "get", "has", "lib", "new", "set", "src", "tsx"}
)


def words(text: str) -> set[str]:
    return {_PLURAL.sub("", word) for word in map(str.lower, _WORD.findall(text)) if word not in _EMPTY}


def is_compound(name: str) -> bool:
    """A name of one word, such as `version`, may well be meant as that word."""
    return bool(re.search(r"[a-z\d][A-Z]|[^\W_]_[^\W_]", name))
