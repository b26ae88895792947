"""Finds a file's definitions, and hashes the tokens that the walk gave for each."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter

from blake3 import blake3
from tree_sitter import Node

from haft.syntax.grammar import Unread
from haft.syntax.model import Symbol
from haft.syntax.rules import text
from haft.syntax.walk import Comment, Walk

type Found = dict[str, tuple[list[bytes], list[tuple[int, int]]]]
"""For each name, the tokens to hash and the lines of its definitions."""

_START = attrgetter("start")
_END = attrgetter("end")
_ON_ONE_LINE = 8
_WORD = re.compile(rb"[\w\x80-\xff]+")


def fingerprint(version: str, tokens: list[bytes]) -> str:
    digest = blake3(b"\0".join(tokens)).hexdigest(16)
    return f"{version}:{digest}"


def symbols(version: str, found: Found) -> dict[str, Symbol]:
    return {name: Symbol(fingerprint(version, tokens), tuple(spans)) for name, (tokens, spans) in found.items()}


def definitions(walk: Walk, root: Node) -> Found:
    finder = Finder(walk)
    finder.search(root, "", None)
    finder.add_nameless()
    return finder.found


def _words(source: bytes) -> list[str]:
    return [word.decode(errors="replace") for word in dict.fromkeys(_WORD.findall(source))]


class Finder:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._table = walk.grammar.table
        self._has_directives = any(comment.token for comment in walk.comments)
        self._measured: tuple[list[Node], list[bytes], tuple[int, int]] = ([], [], (0, 0))
        self._groups: list[bytes] = []
        self._by_last_name: dict[str, list[str]] = {}
        self._nameless = set(walk.unread)
        self._far_reaching = [each for each in walk.unread if each.reach != (each.start, each.end)]
        self.found: Found = {}

    def search(self, parent: Node, prefix: str, wrapper: list[Node] | None) -> None:
        table = self._table
        children = parent.named_children
        for index, node in enumerate(children):
            kind = node.type
            if define := table.definitions.get(kind):
                extent = wrapper or self.extent(children, index)
                for name, body in define(node):
                    if name:
                        self.add(prefix + name, extent)
                    if body:
                        self.search(body, f"{prefix}{name}." if name else prefix, None)
            elif kind in table.wrappers or (kind in table.indivisible and table.indivisible[kind](node)):
                self.search(node, prefix, wrapper or self.extent(children, index))
            elif kind in table.groups:
                self._groups.append(kind.encode() if table.indented else b"")
                self.search(node, prefix, wrapper)
                self._groups.pop()
            elif kind in table.unparsed:
                self._add_to_named(node, prefix)

    def _add_to_named(self, node: Node, prefix: str) -> None:
        extent = [node]
        for word in _words(text(node)):
            for name in self._by_last_name.get(word, ()):
                if name.startswith(prefix):
                    self.add(name, extent)

    def add_nameless(self) -> None:
        """A statement that does not parse, and defines nothing that can be told, may change whatever it names."""
        source = self._walk.source
        for unread in sorted(self._nameless):
            written = source[unread.start : unread.end]
            names = [name for word in _words(written) for name in self._by_last_name.get(word, ())]
            if names:
                token, span = blake3(written).digest(), self._lines(unread.start, unread.end)
                for name in names:
                    self._record(name, [token], span)

    def _lines(self, start: int, end: int) -> tuple[int, int]:
        first = self._walk.source.count(b"\n", 0, start) + 1
        return first, first + self._walk.source.count(b"\n", start, end - 1)

    def extent(self, siblings: list[Node], index: int) -> list[Node]:
        """A definition, and those of its siblings that are part of it."""
        table = self._table
        extent = [siblings[index]]
        if table.before:
            for other in range(index - 1, -1, -1):
                if siblings[other].type in table.before:
                    extent.append(siblings[other])
                elif siblings[other].type not in table.comments:
                    break
            extent.reverse()
        if table.after:
            for other in range(index + 1, len(siblings)):
                if siblings[other].type in table.after:
                    extent.append(siblings[other])
                elif siblings[other].type not in table.comments and (
                    # A heredoc's text comes after the other statements on its line.
                    other > index + _ON_ONE_LINE or siblings[other].start_point[0] > siblings[index].end_point[0]
                ):
                    break
        return extent

    def add(self, name: str, extent: list[Node]) -> None:
        # One statement can define thousands of names, and is hashed once for them all.
        if extent is not self._measured[0]:
            self._measured = (extent, *self._measure(extent))
        _, tokens, span = self._measured
        self._record(name, tokens, span)

    def _record(self, name: str, tokens: list[bytes], span: tuple[int, int]) -> None:
        if known := self.found.get(name):
            known[0].extend(tokens)
            if known[1][-1] != span:
                known[1].append(span)
        else:
            self.found[name] = (list(tokens), [span])
            if self._table.unparsed or self._walk.unread:
                self._by_last_name.setdefault(name.rpartition(".")[2], []).append(name)

    def _measure(self, extent: list[Node]) -> tuple[list[bytes], tuple[int, int]]:
        walk = self._walk
        tokens = [b"".join(self._groups)]
        for node in extent:
            if node.id not in walk.ranges:  # A rule above it took it apart.
                alone = Walk(walk.grammar, walk.source, walk.unread)
                alone.items([node], node.parent or node, 0)
                tokens += alone.tokens
            else:
                start, end = walk.ranges[node.id]
                tokens += walk.tokens[start:end]
        first = extent[0].start_point[0] + 1
        row, column = extent[-1].end_point
        if self._has_directives:
            start, end = extent[0].start_byte, extent[-1].end_byte
            attached = [comment for comment in self.around(extent) if comment.token]
            tokens += [comment.token or b"" for comment in attached]
            first -= walk.source.count(b"\n", min([start, *map(_START, attached)]), start)
        last = row + 1 if column else row
        if walk.unread:
            start, end = extent[0].start_byte, extent[-1].end_byte
            inside = self._unread_in(start, end)
            around = [each for each in self._far_reaching if each.reach[0] < end and start < each.reach[1]]
            tokens += [b"\0?" + walk.source[each.start : each.end] for each in inside + around]
            if inside:
                first = min(first, extent[0].start_point[0] + 1 - walk.source.count(b"\n", inside[0].start, start))
                last = max(last, row + 1 + walk.source.count(b"\n", end, inside[-1].end)) if column else last
            self._nameless.difference_update(each for each in inside if each.start <= start)
        return [blake3(b"\0".join(tokens)).digest()], (first, last)

    def _unread_in(self, start: int, end: int) -> list[Unread]:
        unread = self._walk.unread
        return list(unread[bisect_right(unread, start, key=_END) : bisect_left(unread, end, key=_START)])

    def around(self, extent: list[Node]) -> list[Comment]:
        """The comments on the lines straight above a definition, between its parts, and at the end of its last line."""
        source, comments = self._walk.source, self._walk.comments
        start, end = extent[0].start_byte, extent[-1].end_byte
        above = inside = bisect_left(comments, start, key=_START)
        while above and comments[above - 1].alone:
            gap = source[comments[above - 1].end : start]
            # Go's directives reach over blank lines to the next declaration.
            if gap.strip() or (gap.count(b"\n") > 1 and not source.startswith(b"//go:", comments[above - 1].start)):
                break
            above -= 1
            start = comments[above].start
        below = bisect_left(comments, end, key=_START)
        around = comments[above : below if len(extent) > 1 else inside]
        if below < len(comments) and not source[end : comments[below].start].strip(b" \t;,"):
            around.append(comments[below])
        return around
