"""A parsed file, with the digest and the lines of any part of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from blake3 import blake3
from tree_sitter import Node

from haft.syntax.outline import parse
from haft.syntax.symbols import Finder
from haft.syntax.walk import Walk

type Range = tuple[int, int]
"""From one offset to before another."""


class _Extents(Finder):
    """Finds where each symbol is, and hashes none."""

    def __init__(self, walk: Walk) -> None:
        super().__init__(walk)
        self.extents: dict[str, list[Range]] = {}

    def add(self, name: str, extent: list[Node]) -> None:
        self.extents.setdefault(name, []).append((extent[0].start_byte, extent[-1].end_byte))


class Tree:
    def __init__(self, walk: Walk, root: Node) -> None:
        self.root = root
        self.source = walk.source
        self.table = walk.grammar.table
        self.unread = [(each.start, each.end) for each in walk.unread]
        """What did not parse, and counts as text."""
        self._walk = walk
        self._far_reaching = [each for each in walk.unread if each.reach != (each.start, each.end)]
        self._finder = _Extents(walk)
        self._finder.search(root, "", None)
        self.extents = self._finder.extents
        """The own text of each symbol."""
        self.extent = self._finder.extent

    def digest(self, nodes: Sequence[Node], holes: Sequence[Node], *, with_directives: bool) -> bytes:
        """It is the same for every cosmetic variant of some nodes."""
        walk = Walk(self._walk.grammar, self.source, self._walk.unread)
        parts = list(self._parts(nodes, holes))
        for part in parts:
            if known := self._walk.ranges.get(part.id):
                walk.tokens += self._walk.tokens[slice(*known)]
            else:
                walk.items([part], part.parent or part, 0)
        if with_directives and parts:
            attached = self._finder.around(parts[:1] if holes else parts)
            walk.tokens += [comment.token for comment in attached if comment.token]
        walk.tokens += [self.source[start:end] for start, end in self.unread_in(nodes, holes)]
        return blake3(b"\0".join(walk.tokens)).digest(16)

    def _parts(self, nodes: Sequence[Node], holes: Sequence[Node]) -> Iterator[Node]:
        """The largest nodes that lie around the holes."""
        for node in nodes:
            if not any(node.start_byte <= hole.start_byte and hole.end_byte <= node.end_byte for hole in holes):
                yield node
            elif node not in holes:
                optional = self.table.optional.get(node.type, "").split(" ")
                children = [child for child in node.children if not child.is_extra and child.type not in optional]
                yield from self._parts(children, holes)

    def ranges(self, nodes: Sequence[Node], holes: Sequence[Node]) -> list[Range]:
        return [(part.start_byte, part.end_byte) for part in (self._parts(nodes, holes) if holes else nodes)]

    def unread_in(self, nodes: Sequence[Node], holes: Sequence[Node]) -> list[Range]:
        found: list[Range] = []
        if not self.unread or not nodes:
            return found
        # What the parser was not shown may lie between two nodes.
        edges = sorted(edge for hole in holes for edge in (hole.start_byte, hole.end_byte))
        edges = [nodes[0].start_byte, *edges, nodes[-1].end_byte]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            first = bisect_right(self.unread, start, key=lambda each: each[1])
            found += self.unread[first : bisect_left(self.unread, end, key=lambda each: each[0])]
        start, end = edges[0], edges[-1]
        return found + [
            (each.start, each.end) for each in self._far_reaching if each.reach[0] < end and start < each.reach[1]
        ]

    def lines(self, extent: Range) -> tuple[int, int]:
        """The first and the last, from 1."""
        start, end = extent
        return bisect_right(self._line_starts, start), bisect_right(self._line_starts, max(start, end - 1))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(rb"\n", self.source))]


def read(language: str, content: bytes) -> Tree | None:
    """Raises TooDeep."""
    if not (parsed := parse(language, content)):
        return None
    walk = Walk(parsed.grammar, content, parsed.unread)
    walk.items([parsed.root], parsed.root, 0)
    return Tree(walk, parsed.root)
