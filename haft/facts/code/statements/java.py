"""Java's `import` and `package`, and the fully qualified names that need no import."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from haft.facts.code.model import Import
from haft.facts.code.source import Source, operands
from haft.facts.code.statements.reading import Doubts, Reading, doubt_of_name, doubts_at, in_order
from haft.facts.code.text import decoded

# By convention a package starts with a small letter, and a class with a capital.
_QUALIFIED = re.compile(rb"(?<![\w$.\x80-\xff])(?:[a-z_][\w$]*+\s*+\.\s*+)++(?:[A-Z][\w$]*+(?:\.[\w$]++)*+)?")
_NAMES = frozenset({"identifier", "type_identifier"})


def read(source: Source) -> Reading:
    declared = list(declarations(source, b"import"))
    found = [Import(source.line(each.start_byte), name_in(source, each)) for each in declared]
    doubts = doubts_at(source, [b"import"], rb"import\s+[\w.\s*]+;")
    body = max((each.end_byte for each in (*declared, *declarations(source, b"package"))), default=0)
    found += _mentions(source, body, doubts)
    return Reading(in_order(found), doubts, package_of(source))


def declarations(source: Source, keyword: bytes) -> Iterator[Node]:
    for token in source.nodes(keyword):
        if not token.is_named and token.parent is not None:
            yield token.parent


def package_of(source: Source) -> str:
    return next((name_in(source, each) for each in declarations(source, b"package")), "")


def name_in(source: Source, declaration: Node) -> str:
    parts = [each for each in operands(declaration) if not each.type.endswith("annotation")]
    return ".".join("".join(source.read(part).split()) for part in parts)


def _mentions(source: Source, start: int, doubts: Doubts) -> Iterator[Import]:
    """Adds to `doubts` the names in code that cannot be understood."""
    for name in _QUALIFIED.finditer(source.text):
        at = name.start()
        if name[0].rstrip().endswith(b"."):
            continue
        node = source.node_at(at, at + 1)
        if node is None:
            doubts += doubt_of_name(source, at, name[0])
        elif node.type in _NAMES and (at >= start or source.text.endswith(b"@", 0, at)):
            yield Import(source.line(at), "".join(decoded(name[0]).split()), is_mention=True)
