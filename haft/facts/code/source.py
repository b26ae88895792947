"""A source file that is read by its words: find a word in the bytes, and go straight to its node."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from operator import itemgetter

from tree_sitter import Node

from haft.facts.code import trees
from haft.facts.code.pieces import Pieces
from haft.facts.code.text import decoded, is_on_comment_line, offsets, source_text
from haft.facts.code.trail import Trail
from haft.facts.code.trees import Tree, Unread
from haft.facts.question import Content
from haft.syntax.parsing import parse_as

_LINES_COUNTED = 8


class Source:
    """All the questions about one content share it: `content.shared(Source, language)`."""

    def __init__(self, content: Content, language: str) -> None:
        self.language = language
        self.text = content.shared(source_text, language)
        self._lines_asked = 0
        self._trail = Trail()

    def through_line_of(self, at: int) -> Source:
        """The source up to the end of a line, if that parses alone. Otherwise all of it."""
        end = self.text.find(b"\n", at) + 1
        if not 0 < end < min(len(self.text), trees.LARGEST):
            return self
        head = Source(Content(self.text[:end]), self.language)
        if (root := parse_as(trees.parser_of(self.language), head.text, head.text)) is None:
            return self
        head._whole = Tree(root)
        return head

    def node_at(self, start: int, end: int) -> Node | None:
        """The smallest node that has these bytes. None if they cannot be understood."""
        tree = self._tree_at(start)
        if tree.root is None or (tree.unread and self.unread_at(start)):
            return None
        return self._trail.node_at(tree.root, start, end)

    def parent(self, node: Node) -> Node | None:
        """As `node.parent`, but quick however deep the node lies."""
        return self._trail.parent(node)

    def ancestors(self, node: Node) -> Iterator[Node]:
        """The innermost first."""
        while (parent := self.parent(node)) is not None:
            yield parent
            node = parent

    def nodes(self, word: bytes, start: int = 0, end: int | None = None) -> Iterator[Node]:
        """The tokens that are this word. A comment or a string that merely has it is none."""
        for at in offsets(self.text, word, start, end):
            node = self.node_at(at, at + len(word))
            if node is not None and node.byte_range == (at, at + len(word)):
                yield node

    def unread_at(self, at: int) -> Unread | None:
        unread = self._tree_at(at).unread
        index = bisect_right(unread, at, key=itemgetter(0)) - 1
        return unread[index] if index >= 0 and at < unread[index].end else None

    def doubts(self, word: bytes) -> Iterator[tuple[int, Unread]]:
        """Where a word stands in code that cannot be understood, unless its line is plainly a comment."""
        for at in offsets(self.text, word):
            if (unread := self.unread_at(at)) and not self.is_on_comment_line(at):
                yield at, unread

    def is_on_comment_line(self, at: int) -> bool:
        return is_on_comment_line(self.text, at)

    def line_of_doubt(self, at: int, unread: Unread) -> int:
        return self.line(at if unread.error is None else unread.error)

    def line(self, at: int) -> int:
        # Counting is quicker for the few lines that are asked of most files.
        self._lines_asked += 1
        if self._lines_asked <= _LINES_COUNTED:
            return self.text.count(b"\n", 0, at) + 1
        return bisect_right(self._line_starts, at)

    def read(self, node: Node | None) -> str:
        return "" if node is None else decoded(self.text[node.start_byte : node.end_byte])

    def _tree_at(self, at: int) -> Tree:
        if self._pieces is None or (piece := self._pieces.tree_at(at)) is None:
            return self._whole
        return piece

    @cached_property
    def _pieces(self) -> Pieces | None:
        return Pieces(self.text) if self.language == "python" else None

    @cached_property
    def _whole(self) -> Tree:
        return trees.parse(self.language, self.text)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split(b"\n")), initial=0))


def operands(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [] if node is None else [child for child in node.named_children if not child.is_extra]
