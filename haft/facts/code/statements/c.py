"""The `#include` of C and C++. The preprocessor knows only comments and strings, so this needs no parser."""

import re

from haft.facts.code.model import Import
from haft.facts.code.source import Source
from haft.facts.code.statements.reading import Reading, in_order
from haft.facts.code.text import decoded
from haft.syntax.repair import dialects

_GAP = rb"(?:[ \t]|\\\n|/\*(?s:.*?)\*/)*+"
_HEADER = rb"""[<"](?P<header>[^>"\n]+)[>"]"""
_INCLUDE = rb"(?:^|(?<=\*/))[ \t]*(?:#" + _GAP + rb"(?:include_next|include|import)|(?:export\s+)?import)" + _GAP
_MODULE = rb"^[ \t]*(?:export\s+)?import\s+(?P<module>[\w.]+)\s*;"
_TOKENS = re.compile(
    b"|".join([_INCLUDE + _HEADER, _MODULE, rb"/\*(?s:.*?)(?:\*/|\Z)", dialects.C.tokens]), re.MULTILINE
)


def read(source: Source) -> Reading:
    found = (
        Import(source.line(token.start()), decoded(token[token.lastgroup]))
        for token in _TOKENS.finditer(source.text)
        if token.lastgroup in ("header", "module")
    )
    return Reading(in_order(found), [])
