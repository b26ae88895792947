"""Spells the TypeScript and Java that a grammar lacks as what it has, byte for byte in the same places.

Only types are touched. A fingerprint has to see them, so its stand-ins cannot do this, but a rule need not.
"""

import re
from collections.abc import Iterator

_IMPORTED_TYPE = re.compile(rb"""\bimport\((?:"[^"\n]*"|'[^'\n]*')\)(?=(?:\.[\w$]+)+[<\[]|[.\w$]*>)""")
"""`import("a")` in or before type arguments. It is spelled as one name."""
_BLANKED = (
    # The type arguments between a tag and its template.
    re.compile(rb"<(?<=\w<)(?:[^<>`$(]|<(?:[^<>`$(]|<[^<>`$(]*+>)*+>)*+>(?=`)"),
    # The variance of a type parameter.
    re.compile(rb"(?<=[<,])\s*+(?:in out|in|out) (?=[A-Z_]\w*+\s*+(?:[,>=]|extends\b))"),
    # The phase of an import.
    re.compile(rb"(?<=\bimport) +(?:defer(?= *\*)|source(?= +[\w$]+ +from\b))"),
)
_GENERIC_SIGNATURE = re.compile(rb"\n +(?=<\s*+(?:const )?[A-Z_])")
"""The grammar takes its `<` for the type arguments of the line before, unless a semicolon ends that."""
_ESCAPE = re.compile(rb"\\[\\`]")
"""The grammar takes neither of these in a template that is a type."""
_ENDS_A_TYPE = re.compile(rb"""(?:[\w\])}"']|(?<!=)>)$""")
_MOST_COMMENT_LINES = 1000
_RECORD_PATTERN = re.compile(rb"\b(?:instanceof|case) ++[\w.]++(?:<[\w .,<>?]*+)?(?=\()")
_IN_PATTERN = re.compile(rb"[\w .,<>?\[\]]*+([()])")


def respellings(text: bytes) -> Iterator[bytes]:
    """Ever bolder ones."""
    text = _IMPORTED_TYPE.sub(lambda found: b"_" * len(found[0]), text)
    for pattern in _BLANKED:
        text = pattern.sub(lambda found: b" " * len(found[0]), text)
    yield text
    yield _ESCAPE.sub(b"__", _GENERIC_SIGNATURE.sub(_after_semicolon, text))


def respelled_java(text: bytes) -> bytes:
    """The grammar takes no qualified type in a record pattern, as in `instanceof Shape.Circle(var radius)`.

    Only the pattern's first line is touched. If that is in a comment, the next line may have a real call.
    """
    spelled = bytearray(text)
    end = 0
    while pattern := _RECORD_PATTERN.search(text, end):
        end, depth = pattern.end(), 0
        while part := _IN_PATTERN.match(text, end):
            end = part.end()
            depth += 1 if part[1] == b"(" else -1
            if not depth:
                break
        spelled[pattern.start() : end] = text[pattern.start() : end].replace(b".", b"_")
    return bytes(spelled)


def _after_semicolon(indentation: re.Match[bytes]) -> bytes:
    text, end = indentation.string, indentation.start()
    for _ in range(_MOST_COMMENT_LINES):
        start = text.rfind(b"\n", 0, end) + 1
        line = text[start:end].strip()
        if start and (not line or line.startswith((b"*", b"/*", b"//"))):
            end = start - 1
            continue
        if _ENDS_A_TYPE.search(line[-2:]):
            return indentation[0][:-1] + b";"
        break
    return indentation[0]
