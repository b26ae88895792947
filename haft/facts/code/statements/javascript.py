"""JavaScript's and TypeScript's `import`, `export ... from`, `require` and `import()`."""

from collections.abc import Iterator
lazy import re

from tree_sitter import Node

from haft.facts.code.model import Import
from haft.facts.code.source import Source, operands
from haft.facts.code.specifiers import specifiers
from haft.facts.code.statements.reading import Reading, doubts_at, in_order
from haft.facts.code.text import offsets

_KEYWORDS = (b"import", b"from", b"require")
_IN_UNREAD_CODE = rb"""from\s*['"]|(?:import|require)\s*(?:['"]|\(\s*['"`/])"""
_LOADERS = frozenset({"import", "import.defer", "import.source", "require", "module.require"})
_ESCAPE = r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|\n|(.))"


def read(source: Source) -> Reading:
    # The imports of most files are at the top, and the rest need not be parsed.
    source = source.through_line_of(max((found.end() for found in specifiers(source.text)), default=0))
    return Reading(
        in_order([*_imports(source), *_imported_types(source)]), doubts_at(source, _KEYWORDS, _IN_UNREAD_CODE)
    )


def loaded_by(source: Source, call: Node) -> str | None:
    """The module of `require("a")` or `import("a")`."""
    function = call.child_by_field_name("function")
    if function is None or function.end_byte - function.start_byte > 20 or source.read(function) not in _LOADERS:
        return None
    arguments = operands(call.child_by_field_name("arguments"))
    return literal(source, arguments[0]) if arguments else None


def literal(source: Source, node: Node | None) -> str | None:
    """The value of a string, or of a template with nothing put into it."""
    while node is not None and node.type in ("parenthesized_expression", "as_expression"):
        node = operands(node)[0]
    if node is None or node.type not in ("string", "template_string"):
        return None
    if any(child.type == "template_substitution" for child in node.named_children):
        return None
    text = source.read(node)[1:-1]
    return re.sub(_ESCAPE, _unescaped, text) if "\\" in text else text


def _unescaped(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2] or escape[3]
    if not digits:
        return escape[4] or ""
    return chr(int(digits, 16)).encode(errors="replace").decode()


def _imports(source: Source) -> Iterator[Import]:
    for keyword in _KEYWORDS:
        for token in source.nodes(keyword):
            for node in _holders(token):
                if module := _module(source, node):
                    yield Import(source.line(node.start_byte), module)
                    break


def _imported_types(source: Source) -> Iterator[Import]:
    """Those that the parser was given as one name."""
    for at in offsets(source.text, b"import"):
        if (
            source.text.startswith(b"import(", at)
            and (node := source.node_at(at, at + 1))
            and node.type == "identifier"
        ):
            yield Import(source.line(at), source.read(node)[len('import("') : -len('")')])


def _holders(token: Node) -> Iterator[Node]:
    """The statement or the call that a keyword is in can be three steps up, as in `import.defer("a")`."""
    node = token
    for _ in range(3):
        if (parent := node.parent) is None:
            return
        yield parent
        if parent.type not in ("import", "member_expression"):
            return
        node = parent


def _module(source: Source, node: Node) -> str | None:
    if node.type == "call_expression":
        return loaded_by(source, node)
    return literal(source, node.child_by_field_name("source"))
