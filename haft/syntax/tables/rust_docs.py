"""Rust's doc comments are attributes: macros read them, their examples are tests, and they cannot stand anywhere."""

import re

from tree_sitter import Node

from haft.syntax import misread
from haft.syntax.table import kinds

# The attributes and derives that are known not to read a doc comment. Any other may make help or a schema of it.
_BLIND = frozenset(
    b"derive cfg cfg_attr test bench ignore should_panic inline cold must_use allow expect warn deny forbid deprecated"
    b" repr non_exhaustive doc path macro_use macro_export no_mangle unsafe link link_name track_caller target_feature"
    b" default rustfmt clippy serde error from source tokio async_trait tracing instrument Clone Copy Debug Default Eq"
    b" PartialEq Ord PartialOrd Hash Serialize Deserialize Error thiserror std core fmt".split()
)
_ATTRIBUTE = re.compile(rb"#\[\s*(?:cfg_attr\([^\]]*?)?(?:derive\(([^)]*)|(\w+))")
_EXAMPLE = re.compile(rb"//[/!][ \t]*```(.*)\n(?:[ \t]*//[/!].*\n)*?[ \t]*//[/!][ \t]*```")
_NOT_RUN = re.compile(rb"\b(?!rust\b|no_run|should_panic|compile_fail|edition|E\d)\w")
_BEFORE_AN_ITEM = kinds("attribute_item line_comment block_comment")
_DOC = re.compile(rb"///|/\*\*")


def read_rows(root: Node, source: bytes) -> set[int]:
    """The rows of the examples, and of the doc comments that a macro may read."""
    rows: set[int] = set()
    for match in _EXAMPLE.finditer(source):
        first = root.descendant_for_byte_range(match.start(), match.start() + 1)
        if first and not _NOT_RUN.search(match[1]):
            rows.update(range(first.start_point[0], first.start_point[0] + match[0].count(b"\n")))
    done = 0
    for match in _ATTRIBUTE.finditer(source):
        if match.start() < done or _BLIND.issuperset(re.findall(rb"\w+", match[1] or match[2] or b"")):
            continue
        sign = root.descendant_for_byte_range(match.start(), match.start() + 1)
        if sign and sign.parent and sign.parent.type == "attribute_item":
            first, last = _documented(sign.parent)
            rows.update(_doc_rows(source, first, last))
            done = last.end_byte
    return rows


def _documented(attribute: Node) -> tuple[Node, Node]:
    """The first and the last node whose comments this attribute's macro is given. A function's body is left out."""
    first = last = attribute
    while (above := first.prev_sibling) and above.type in _BEFORE_AN_ITEM:
        first = above
    while last.type in _BEFORE_AN_ITEM and (below := last.next_sibling) and below.type != "function_item":
        last = below
    return first, last


def _doc_rows(source: bytes, first: Node, last: Node) -> list[int]:
    lines = source[first.start_byte : last.end_byte].split(b"\n")
    return [row for row, line in enumerate(lines, first.start_point[0]) if _DOC.search(line)]


def _comment_of(marker: Node) -> Node | None:
    comment = marker.parent if marker.type.endswith("_doc_comment_marker") else None
    if not comment and marker.parent and marker.parent.type.endswith("_doc_comment_marker"):
        comment = marker.parent.parent
    return comment if comment and not misread.parent_type(comment).startswith("token_") else None


def _documents_nothing(marker: Node) -> bool:
    comment = _comment_of(marker)
    return comment is not None and ((after := misread.following(comment)) is None or not after.is_named)


def _comes_too_late(marker: Node) -> bool:
    comment = _comment_of(marker)
    before = misread.previous(comment) if comment else None
    return before is not None and before.type not in ("{", "inner_attribute_item", "shebang")


MISPLACED = misread.any_of(
    misread.token(rb"///(?=(?!/).*+\s*+(?:[})\]]|\Z))", _documents_nothing),
    misread.token(rb"\n(?![ \t]*//!).*+\n[ \t]*//!", _comes_too_late),
)
