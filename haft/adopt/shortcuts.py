"""What can be told about an edit from its words alone. To parse every old version would take most of a replay."""

import re
from collections.abc import Iterable

from haft.syntax.languages import language_of

_WORD = re.compile(rb"\b[A-Za-z_]\w*+")
_SLASHED = re.compile(rb"(?s)//[^\n]*+|/\*.*?(?:\*/|\Z)")
_HASHED = re.compile(rb"""(?s)#[^\n]*+|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|["'][^\n]*+""")
_MAYBE_COMMENTS = {
    "python": _HASHED,
    **dict.fromkeys(
        ("c", "cpp", "csharp", "go", "java", "javascript", "kotlin", "rust", "tsx", "typescript"), _SLASHED
    ),
}
"""They match too much rather than too little, as in a string that holds `//`."""


def has_new_code(path: str, old: bytes, new: bytes) -> bool:
    """Whether the code of one version has a word that the other lacks altogether. No cosmetic edit does that."""
    comments = _MAYBE_COMMENTS.get(language_of(path) or "")
    if not comments:
        return False
    for text, other in ((new, old), (old, new)):
        lines = set(comments.sub(b" ", text).splitlines()).difference(other.splitlines())
        if any(word not in other for word in set(_WORD.findall(b" ".join(lines)))):
            return True
    return False


def with_neighbours(text: bytes, spans: Iterable[tuple[int, int]]) -> list[bytes]:
    """Each part of a symbol, out to the nearest line on either side that is not blank.

    Two versions that both hold these have the same symbol: nothing was put before it or added to its end.
    """
    lines = text.split(b"\n")
    found = []
    for first, last in spans:
        start = next((at for at in range(first - 2, -1, -1) if lines[at].strip()), None)
        end = next((at for at in range(last, len(lines)) if lines[at].strip()), None)
        if start is None or end is None:
            return []
        found.append(b"\n".join([b"", *lines[start : end + 1], b""]))
    return found
