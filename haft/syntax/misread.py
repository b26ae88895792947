"""Finds what a grammar accepts although its language refuses it, or reads it in another way.

The grammars are made for editors, and are lenient: most take a line break anywhere. What is found here counts as a
parse error, so the statement that holds it is compared by its text.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from operator import attrgetter

from tree_sitter import Node

type Finder = Callable[[Node, bytes], int | None]
"""Given a tree and its text, the offset of something that was misread."""

GAP = rb"\s*+(?:(?://.*+|/\*(?s:.*?)\*/)\s*+){0,50}+"
"""Whitespace and comments, as in C. Without a bound, each line of a long comment could start a scan of the rest."""

_END = attrgetter("end_byte")


def any_of(*finders: Finder) -> Finder:
    def find(root: Node, source: bytes) -> int | None:
        offsets = (finder(root, source) for finder in finders)
        return next((offset for offset in offsets if offset is not None), None)

    return find


def token(pattern: bytes, is_misread: Callable[[Node], object]) -> Finder:
    """Asks about the token that holds the last byte of each match.

    The pattern only saves time, and may match in a comment or a string. It is quickest if it starts with a literal.
    """

    def find(root: Node, source: bytes) -> int | None:
        for match in re.finditer(pattern, source):
            node = root.descendant_for_byte_range(match.end() - 1, match.end())
            if node and is_misread(node):
                return node.start_byte
        return None

    return find


def last_word(words: bytes, is_misread: Callable[[Node], object]) -> Finder:
    """Asks about each of these words that ends a line, or has a comment after it."""
    # Backwards, the pattern starts at the line's end, which is found several times faster than a word.
    pattern = rb"[\n/*][/ \t]*+(" + b"|".join(words[::-1].split()) + rb")\b"

    def find(root: Node, source: bytes) -> int | None:
        for match in re.finditer(pattern, source[::-1]):
            end = len(source) - match.start(1)
            node = root.descendant_for_byte_range(end - 1, end)
            if node and is_misread(node):
                return node.start_byte
        return None

    return find


def line_ends(lines: bytes, lists: frozenset[str], is_misread: Callable[[Node, Node, Node], bool]) -> Finder:
    """For a language in which a line break can end a statement. `lines` matches up to each break that might.

    A break between the children of one of `lists` is right. Of any other, `is_misread` is given the node that holds
    it, and the children before and after it.
    """

    def find(root: Node, source: bytes) -> int | None:
        children_of: dict[int, list[Node]] = {}
        for match in re.finditer(lines, source):
            end = match.end()
            node = root.descendant_for_byte_range(end - 1, end)
            if node and node.type == "comment":
                node = node.parent
            if not node or node.type in lists:
                continue
            if node.id not in children_of:
                children_of[node.id] = [child for child in node.children if not child.is_extra]
            children = children_of[node.id]
            after = bisect_right(children, end - 1, key=_END)
            is_between = 0 < after < len(children) and children[after].start_byte >= end
            if is_between and is_misread(node, children[after - 1], children[after]):
                return end - 1
        return None

    return find


def previous(node: Node) -> Node | None:
    """The sibling before, other than a comment."""
    sibling = node.prev_sibling
    while sibling and sibling.is_extra:
        sibling = sibling.prev_sibling
    return sibling


def following(node: Node) -> Node | None:
    """The sibling after, other than a comment."""
    sibling = node.next_sibling
    while sibling and sibling.is_extra:
        sibling = sibling.next_sibling
    return sibling


def last_token(node: Node) -> Node:
    while node.child_count and (last := node.child(node.child_count - 1)):
        node = (previous(last) if last.is_extra else None) or last
    return node


def parent_type(node: Node) -> str:
    parent = node.parent
    return parent.type if parent else ""


def is_broken(before: Node | None, after: Node | None) -> bool:
    """Whether a line break is between them, be it in a comment."""
    return before is not None and after is not None and before.end_point[0] < after.start_point[0]


def is_directive(node: Node) -> bool:
    return node.type.startswith("#") or node.type == "preproc_directive"


def directive_after_code(root: Node, source: bytes) -> int | None:
    """A line of the preprocessor has to start with its `#`."""
    for match in re.finditer(rb"#(?<=[^\n]#)", source):
        at = match.start()
        node = root.descendant_for_byte_range(at, at + 1)
        if node and is_directive(node) and source[source.rfind(b"\n", 0, at) + 1 : at].strip(b" \t\f\xef\xbb\xbf"):
            return at
    return None


def stray_comma(lists: frozenset[str]) -> Finder:
    """The walk passes over the commas of these lists, so each must follow an element."""

    def is_stray(comma: Node) -> bool:
        if comma.type != "," or parent_type(comma) not in lists:
            return False
        before = previous(comma)
        return before is None or before.type in (",", ";", "(", "[", "{", "<", "|")

    return token(rb",(?<![\w)\]}\"'],)", is_stray)
