"""The `using` directives of C#. They are read from the text, since the grammar parses only one branch of an `#if`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from haft.facts.code.model import Import
from haft.facts.code.source import Source
from haft.facts.code.statements.reading import Reading, in_order
from haft.facts.code.text import decoded
from haft.syntax.repair import dialects

_WORD = rb"@?[\w\x80-\xff]++"
_NAME = rb"(?:\w+::)?(?P<%b>" + _WORD + rb"(?:\s*\.\s*" + _WORD + rb")*+)"
_GAP = rb"(?:\s|/\*(?s:.*?)\*/|//.*)"
_USING = (
    rb"\busing" + _GAP + rb"++(?P<static>static\s+)?(?:unsafe\s+)?(?:(?P<alias>" + _WORD + rb")\s*=\s*)?"
    + _NAME % b"used" + rb"(?:\s*<[^;={}]*>)?" + _GAP + rb"*+;"
)  # fmt: skip
_NAMESPACE = rb"\bnamespace\s+" + _NAME % b"namespace"
TOKENS = re.compile(b"|".join([_USING, _NAMESPACE, rb"/\*(?s:.*?)(?:\*/|\Z)", dialects.CSHARP.tokens]), re.MULTILINE)


class Using(NamedTuple):
    at: int
    name: str
    alias: str = ""
    is_static: bool = False
    is_namespace: bool = False
    """It is the declaration of a namespace, which has the same effect on names."""


def read(source: Source) -> Reading:
    listed = list(usings(source))
    found = (Import(source.line(each.at), each.name) for each in listed if not each.is_namespace)
    return Reading(in_order(found), [], next((each.name for each in listed if each.is_namespace), ""))


def usings(source: Source) -> Iterator[Using]:
    for token in TOKENS.finditer(source.text):
        if token.lastgroup in ("used", "namespace"):
            name = "".join(decoded(token[token.lastgroup]).replace("@", "").split())
            yield Using(
                token.start(), name, decoded(token["alias"]), bool(token["static"]), token.lastgroup == "namespace"
            )
